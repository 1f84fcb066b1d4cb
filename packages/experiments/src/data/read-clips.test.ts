import { expect, test } from '@jest/globals';
import { join } from 'node:path';
import { scratchFolder } from '../../../io/test/signals.js';
import { readClips } from './read-clips.js';

const { folder, save } = scratchFolder();

test.each([
  ['commas', 'path,class,source,split\ndog/a.wav,dog,7,train\ndog/b.wav,dog,8,test\n'],
  [
    'a title, semicolons and other names',
    '\uFEFFMy clips;;\r\n\r\nSplit;File name;Category;src_file\r\nTrain;dog/a.wav;dog;7\r\n;;;\r\n',
  ],
])('a table with %s is read, and only the rows asked for', (_, text) => {
  expect(readClips({ path: save('clips.csv', text), where: { split: ['train'] } })).toEqual([
    { path: join(folder, 'dog/a.wav'), label: 'dog', source: '7' },
  ]);
});

test("a clip's class is its top folder, and one outside any needs a label", () => {
  save('tree/dog/small/a.wav', '');
  expect(readClips({ path: join(folder, 'tree') })).toMatchObject([{ label: 'dog' }]);
  const path = join(folder, 'tree/dog/small');
  expect(() => readClips({ path })).toThrow('a.wav has no class');
  expect(readClips({ path, label: 'pet' })).toMatchObject([{ label: 'pet' }]);
});
