export { decodeMp3Piece as default } from './audio/formats/mp3-piece.js';
