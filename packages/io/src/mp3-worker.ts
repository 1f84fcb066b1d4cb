import { move } from 'piscina';
import { decodeMp3Piece, type Mp3Piece } from './audio/formats/mp3-piece.js';

export default async (piece: Mp3Piece): Promise<unknown> => move(await decodeMp3Piece(piece));
