/** An axis: its title and, unless the data are to decide, its range. */
export interface Axis {
  readonly label: string;
  readonly domain?: readonly [number, number];
  readonly type?: 'linear' | 'log';
}

/** One plot: its vertical axis, and points that are joined by the name of their line. */
export interface Panel extends Axis {
  readonly points: readonly { readonly x: number; readonly y: number; readonly line?: string }[];
}

const [WIDTH, HEIGHT, LEGEND] = [640, 240, 150];
const TEXT = 'text-anchor="middle" font-size="10" font-family="system-ui, sans-serif"';
/** Panels with no more points on a line than this also get dots. */
const MOST_DOTS = 40;

/** An SVG of line plots, one above another. */
export async function drawPanels(panels: readonly Panel[], x: Axis): Promise<string> {
  const [Plot, { parseHTML }] = await Promise.all([import('@observablehq/plot'), import('linkedom')]);
  const { document } = parseHTML('<html></html>') as unknown as { document: never };
  const lines = [...new Set(panels.flatMap(({ points }) => points.map(({ line = '' }) => line)))];
  const drawn = panels.map(({ points, ...y }, i) => {
    const data = points.map((point) => ({ line: '', ...point }));
    const legend = lines.map((line, row) =>
      Plot.text([line], { frameAnchor: 'top-right', textAnchor: 'start', dx: 12, dy: 16 * row, fill: Plot.identity }),
    );
    const marks = [
      Plot.line(data, { x: 'x', y: 'y', stroke: 'line', clip: true }),
      data.length <= MOST_DOTS * lines.length
        ? Plot.dot(data, { x: 'x', y: 'y', fill: 'line', r: 2, clip: true })
        : undefined,
      ...legend,
    ];
    const frame = {
      width: WIDTH,
      height: HEIGHT,
      marginLeft: 50,
      marginTop: 30,
      marginBottom: 35,
      marginRight: lines.some(Boolean) ? LEGEND : 30,
    };
    const plot: unknown = Plot.plot({
      document,
      ...frame,
      x: { ...x, ticks: 6 },
      y: { ...y, grid: true, nice: true },
      color: { domain: lines },
      marks,
    });
    // Each plot becomes a group, without its style sheet, since viewers differ on an SVG inside another.
    const parts = (plot as { innerHTML: string }).innerHTML.replace(/<style>[^]*?<\/style>/, '');
    return `<g transform="translate(0 ${i * HEIGHT})">${parts}</g>`;
  });
  const size = `width="${WIDTH}" height="${panels.length * HEIGHT}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${TEXT}><rect ${size} fill="white"/>${drawn.join('')}</svg>\n`;
}
