/** How a report words a server's tokens. */
import type { Tokens } from '../../audit/report';
import { counted, joined, oneLine, withCommas } from '../../model/phrases';
import { caveatsOf } from '../../model/review/phrases';

const MAX_NAME = 60;

export function tokensText({ tokenizer, total, isWhole, entries }: Tokens): string {
  const items = entries.filter(({ name }) => name !== '');
  const [largest] = items;
  return [
    `Catalog: about ${counted(total, 'token')} (${tokenizer}) with ${counted(items.length, largest?.kind ?? 'tool')}`,
    isWhole ? '.' : ', but not all were listed.',
    items.length > 1
      ? ` The largest is ${oneLine(largest!.name, MAX_NAME)}, with ${withCommas(largest!.tokens)}.`
      : '',
  ].join('');
}

export function tokenTables({ entries, results }: Tokens): { head: string[]; rows: string[][] }[] {
  const catalog = entries.map(({ kind, name, tokens, description, schema }) => [
    oneLine(name, MAX_NAME) || `(${kind})`,
    ...[tokens, description, schema].map(withCommas),
  ]);
  const calls = results.map(({ title, row, tokens, ...count }) => [
    oneLine(title, MAX_NAME),
    String(row + 1),
    joined(withCommas(tokens), caveatsOf(count)),
  ]);
  return [
    { head: ['Name', 'Tokens', 'Description', 'Schema'], rows: catalog },
    { head: ['Result', 'Row', 'Tokens'], rows: calls },
  ].filter(({ rows }) => rows.length > 0);
}
