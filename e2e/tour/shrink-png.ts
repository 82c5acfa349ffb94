// A browser writes PNGs in full colour, which a page of flat surfaces and text has no need of.
import { crc32, deflateSync, inflateSync } from 'node:zlib';

const PALETTE_SIZE = 128;

/** The same screenshot with a palette. */
export function shrinkPng(png: Buffer): Buffer {
  const { width, height, pixels } = decode(png);
  const { palette, indexOf } = pickPalette(pixels);
  // Each line starts with its filter, which is none.
  const lines = Buffer.alloc((width + 1) * height);
  pixels.forEach((colour, at) => (lines[at + Math.floor(at / width) + 1] = indexOf.get(colour)));
  return Buffer.concat([
    png.subarray(0, 8),
    chunk('IHDR', Buffer.from([...png.subarray(16, 24), 8, 3, 0, 0, 0])),
    chunk('PLTE', Buffer.from(palette.flat())),
    chunk('IDAT', deflateSync(lines, { level: 9 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

function chunk(type, data) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** Again and again takes the colour that is served worst, by area and distance. So large surfaces stay exact. */
function pickPalette(pixels) {
  const areas = new Map();
  for (const colour of pixels) areas.set(colour, (areas.get(colour) ?? 0) + 1);
  const colours = [...areas].map(([key, area]) => ({
    key,
    area,
    rgb: [key >> 16, (key >> 8) & 255, key & 255],
    miss: Infinity,
  }));
  const palette = [];
  const indexOf = new Map();
  while (palette.length < PALETTE_SIZE) {
    const { rgb } = colours.reduce((worst, each) =>
      each.area * each.miss > worst.area * worst.miss ? each : worst,
    );
    for (const colour of colours) {
      const miss = rgb.reduce((sum, value, channel) => sum + (value - colour.rgb[channel]) ** 2, 0);
      if (miss >= colour.miss) continue;
      colour.miss = miss;
      indexOf.set(colour.key, palette.length);
    }
    palette.push(rgb);
  }
  return { palette, indexOf };
}

/** Only what a browser writes: 8-bit RGB or RGBA, not interlaced. See https://www.w3.org/TR/png-3/#9Filters */
function decode(png) {
  const [width, height, step] = [png.readUInt32BE(16), png.readUInt32BE(20), png[25] === 6 ? 4 : 3];
  const parts = [];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12)
    if (png.toString('latin1', at + 4, at + 8) === 'IDAT')
      parts.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  const bytes = inflateSync(Buffer.concat(parts));
  const stride = width * step + 1;
  const pixels = new Uint32Array(width * height);
  for (let y = 0, above = []; y < height; y++) {
    const predict = FILTERS[bytes[y * stride]];
    const line = bytes.subarray(y * stride + 1, (y + 1) * stride);
    for (let at = 0; at < line.length; at++)
      line[at] += predict(line[at - step] ?? 0, above[at] ?? 0, above[at - step] ?? 0);
    for (let x = 0; x < width; x++) pixels[y * width + x] = line.readUIntBE(x * step, 3);
    above = line;
  }
  return { width, height, pixels };
}

const FILTERS = [
  () => 0,
  (left) => left,
  (_left, up) => up,
  (left, up) => (left + up) >> 1,
  (left, up, corner) => {
    const off = (value) => Math.abs(left + up - corner - value);
    return [left, up, corner].reduce((best, each) => (off(each) < off(best) ? each : best));
  },
];
