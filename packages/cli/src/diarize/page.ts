// A module of its own, so that the bundle holds only this part of the package, and starts it only when asked.
export { formatRecordings } from '@diarist/experiments';
