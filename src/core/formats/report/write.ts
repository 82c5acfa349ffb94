import type { Report } from '../../audit/report';
import { UsageError } from '../../net/usage-error';
import { flat, itemText, specLink } from './finding-items';
import { junitText } from './junit';
import { outlineOf, type Block } from './outline';

/** Names on the left, and figures flush right. */
function aligned(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]!.length), 0),
  );
  const padded = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!);
  return rows.map((row) => row.map(padded).join('  ')).join('\n');
}

function plainBlock(block: Block): string {
  switch (block.type) {
    case 'heading':
      return `${flat(block.text)}\n${(block.depth === 1 ? '=' : '-').repeat(Math.min(block.text.length, 80))}`;
    case 'paragraph':
      return flat(block.text);
    case 'list':
      return block.items.map(itemText).join('\n');
    case 'figures':
      return aligned([block.head, ...block.rows].map((cells) => cells.map(flat)));
    case 'table': {
      // Five columns of prose fit no terminal, so each row becomes a list.
      const width = Math.max(...block.head.map(({ length }) => length)) + 2;
      const labelled = (cell: string, index: number): string =>
        `${block.head[index + 1]}:`.padEnd(width) + flat(cell);
      return block.rows.map(([name, ...cells]) => [name, ...cells.map(labelled)].join('\n  ')).join('\n');
    }
  }
}

/** A report quotes its server, which must not be able to add markup, a link or an image. */
const escaped = (text: string): string =>
  flat(text).replace(/[\\`*_[\]<>|~&#!$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');

const linkTo = (url: string | undefined): string[] => (specLink(url) ? [`[Specification](${url})`] : []);

function markdownBlock(block: Block): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  switch (block.type) {
    case 'heading':
      return `${'#'.repeat(block.depth)} ${escaped(block.text)}`;
    case 'paragraph':
      return escaped(block.text);
    case 'list':
      return block.items
        .map(({ lead, lines: [first = '', ...rest], link }) =>
          [`- **${escaped(lead)}** ${escaped(first)}`, ...rest.map(escaped), ...linkTo(link)].join('\\\n  '),
        )
        .join('\n');
    case 'figures':
    case 'table':
      return [block.head, block.head.map(() => '---'), ...block.rows.map((cells) => cells.map(escaped))]
        .map(line)
        .join('\n');
  }
}

export const blocksText = (blocks: Block[], format: 'text' | 'markdown'): string =>
  blocks.map(format === 'text' ? plainBlock : markdownBlock).join('\n\n');

const WRITERS = {
  text: (report: Report) => blocksText(outlineOf(report), 'text'),
  json: (report: Report) => JSON.stringify(report, undefined, 2),
  markdown: (report: Report) => blocksText(outlineOf(report), 'markdown'),
  junit: junitText,
};

export type ReportFormat = keyof typeof WRITERS;

export const REPORT_FORMATS = Object.keys(WRITERS) as ReportFormat[];

export function reportText(report: Report, format: ReportFormat): string {
  if (!REPORT_FORMATS.includes(format))
    throw new UsageError(`The format is one of ${REPORT_FORMATS.join(', ')}.`);
  return WRITERS[format](report);
}
