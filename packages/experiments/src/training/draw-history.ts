import { drawPanels } from '../draw-panels.js';
import type { History } from './history.js';

/** An SVG of a run's loss above its validation DER. */
export function drawHistory({ losses, validations }: History): Promise<string> {
  const panels = [
    { label: 'training loss', points: losses.map(({ examples, sum, steps }) => ({ x: examples, y: sum / steps })) },
    { label: 'validation DER (%)', points: validations.map(({ examples, der }) => ({ x: examples, y: 100 * der })) },
  ];
  return drawPanels(panels, { label: 'examples', domain: [0, losses.at(-1)?.examples ?? 1] });
}
