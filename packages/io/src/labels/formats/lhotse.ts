import { InputError } from '@diarist/core';
import { fields, type Fields } from '../json-value.js';
import type { Source } from '../source.js';
import { parseEntries, readEntries } from '../table/json-rows.js';
import type { Transcript } from '../transcript.js';

/** Lhotse's supervisions, or cuts that hold them. A cut's supervisions count from its start. */
export function parseLhotse(source: Source): Transcript[] {
  const { entries, lineOf } = parseEntries(source);
  const places: number[] = [];
  const turns = entries.flatMap((entry, i): Fields[] => {
    if ('tracks' in entry) throw new InputError(`${source.name}:${lineOf(i)}: a mixed cut has no one recording.`);
    const { supervisions, start: origin } = entry;
    const own = Array.isArray(supervisions)
      ? supervisions
          .map(fields)
          .map((turn) => ({ ...turn, start: Number((Number(origin ?? NaN) + Number(turn.start ?? NaN)).toFixed(9)) }))
      : [entry];
    for (let count = own.length; count > 0; count--) places.push(i);
    return own.map((turn: Fields) => ({ speaker: '', text: '', ...turn }));
  });
  const options = { unit: 's', id: 'recording_id', ...source.options } as const;
  return readEntries(turns, (turn) => lineOf(places[turn]), { ...source, options });
}
