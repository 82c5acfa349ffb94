/** A saved call's `expect`: writing one from a result, and checking a result against it. */
import { ChangeCollector, type ChangeList } from '../../diff/changes';
import { Operand } from '../../diff/operand';
import { Json } from '../../json/json';
import { treeOf } from '../../json/parse-tree';
import {
  arrayText,
  compact,
  elementsOf,
  membersOf,
  objectText,
  textAt,
  withMembers,
  type Member,
} from '../../json/text';
import { unquoted } from '../../json/tree';
import type { Pause } from '../../net/ports/time-slices';
import { collectChanges } from '../compare/values';
import { isFile } from './fresh-values';
import { labelOf, secretName, TOKEN, withTokens } from './handles';
import { looksIssued } from './ids';
import { namesStamp, namesValue, wordsOf, type Purpose } from './names';
import { followsClock, isMeasure, isTiming, type Span } from './times';

/** In a string it stands for any text, and as a whole string for any value. */
const ANY = '<any>';
/** As a list's last item, it stands for any further items. */
const MORE = '"<more>"';

const MAX_DEPTH = 40;
/** An expectation is cut to the first of these limits with which it is short enough to review. */
const REVIEWABLE = 2000;
const LIMITS = [
  { items: 50, members: 100, characters: 1500 },
  { items: 10, members: 40, characters: 400 },
  { items: 3, members: 20, characters: 200 },
  { items: 1, members: 8, characters: 80 },
];
type Limits = (typeof LIMITS)[number];
const UNCUT: Limits = { items: Infinity, members: Infinity, characters: Infinity };

/** The protocols' own members around a result's content, which a reviewer has no use for. */
const WRAPPING =
  /^(?:_meta|resultType|ttlMs|cacheScope|kind|role|type|state|history|timestamp|id|(?:task|context|message|artifact)(?:Id|_id))$/;
/** Under these keys, all is the server's own. */
const CONTENT = /^(?:structuredContent|data|text|metadata|error|inputSchema|outputSchema)$/;

const TOKENS = new RegExp(TOKEN, 'g');

/** The JSON text in a string, if it holds an object or a list. */
function documentIn(json: string): string | undefined {
  const text = /^"\s*[{[]/.test(json) ? unquoted(json) : undefined;
  return text && Json.tryParse(text) ? text.trim() : undefined;
}

/** What is known of the call whose result is to be expected. */
export interface Sample {
  span: Span;
  purpose: Purpose;
  /** The JSON text of its params. What it repeats of them is not fresh. */
  params: string;
}

class Writer {
  readonly #written: Set<string>;

  constructor(
    readonly sample: Sample,
    readonly limits: Limits,
    /** It leaves only secrets open. */
    readonly isExact = false,
  ) {
    this.#written = new Set(sample.params.match(TOKENS));
  }

  write(json: string, key: string, isContent: boolean, depth = 0): string {
    const { items, members } = this.limits;
    const text = documentIn(json) ?? json;
    if (depth > MAX_DEPTH) return JSON.stringify(ANY);
    if (text.startsWith('[')) {
      const all = elementsOf(text);
      const kept = all.slice(0, items).map((item) => this.write(item, key, isContent, depth + 1));
      return arrayText(all.length > items ? [...kept, MORE] : kept);
    }
    if (!text.startsWith('{')) return this.#leaf(text, key);
    const own = membersOf(text).filter(([name]) => isContent || !WRAPPING.test(name));
    const written = own
      .slice(0, members)
      .map(([name, value]): Member => [
        name,
        this.write(value, labelOf(name, key), isContent || CONTENT.test(name), depth + 1),
      ]);
    return objectText(written.filter(([, value]) => isContent || value !== '{}'));
  }

  #leaf(json: string, key: string): string {
    const isString = json.startsWith('"');
    const value = isString ? unquoted(json) : json;
    const { characters } = this.limits;
    if (!this.isExact && (isFile(value, wordsOf(key)) || isMeasure(value, wordsOf(key))))
      return JSON.stringify(ANY);
    const isKept = this.isExact || namesValue(wordsOf(key));
    const general = withTokens(value.slice(0, 2 * characters), key, (token, name) =>
      secretName(token, key) || (!isKept && this.#isFresh(token, name)) ? ANY : token,
    );
    if (!isString) return general === value ? json : JSON.stringify(ANY);
    if (value.length <= characters) return JSON.stringify(general);
    // The cut must not fall in a placeholder.
    return JSON.stringify(general.slice(0, characters).replace(/<(?:a(?:ny?>?)?)?$/, '') + ANY);
  }

  #isFresh(token: string, name: string): boolean {
    const { span, purpose } = this.sample;
    if (namesValue(name) || this.#written.has(token)) return false;
    return (
      isTiming(token, name) ||
      followsClock(token, span, namesStamp(name)) ||
      looksIssued(token, { name, purpose })
    );
  }
}

/** What a result, whose secrets are masked, should contain next time too. */
export function expectationOf(result: string, isError: boolean, sample: Sample): string {
  const structured = textAt(result, 'structuredContent');
  // A text that only repeats `structuredContent` would say everything twice.
  const [block, ...others] = elementsOf(textAt(result, 'content') ?? '[]');
  const repeated = others.length === 0 && documentIn(textAt(block, 'text') ?? '');
  const isMirror = structured && repeated && compact(repeated) === compact(structured);
  const gist = isMirror ? withMembers(result, { content: undefined }) : result;
  let written = '';
  for (const limits of LIMITS) {
    written = new Writer(sample, limits).write(gist, '', isError);
    if (written.length <= REVIEWABLE) break;
  }
  return written;
}

function fits(pattern: string, text: string): boolean {
  const [first, ...pieces] = pattern.split(ANY);
  const last = pieces.pop();
  if (last === undefined || !text.startsWith(first!)) return false;
  let at = first!.length;
  for (const piece of pieces) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Writes a value that does not fit what was expected under a key, if anything was. */
type Misfit = (json: string, key: string, expected?: string) => string;

/** The part of a value that an expectation speaks of. Where it fits a placeholder, the placeholder stays. */
function projected(expected: string, actual: string, misfit: Misfit, key = '', depth = 0): string {
  if (expected === `"${ANY}"`) return expected;
  const value = (!expected.startsWith('"') && documentIn(actual)) || actual;
  if (depth > MAX_DEPTH || expected[0] !== value[0]) return misfit(value, key);
  if (expected.startsWith('{')) {
    const members = new Map(membersOf(value));
    return objectText(
      membersOf(expected)
        .filter(([name]) => members.has(name))
        .map(([name, wanted]) => [
          name,
          projected(wanted, members.get(name)!, misfit, labelOf(name, key), depth + 1),
        ]),
    );
  }
  if (expected.startsWith('[')) {
    const wanted = elementsOf(expected);
    const more = wanted.at(-1) === MORE ? [wanted.pop()!] : [];
    const items = elementsOf(value).slice(0, more.length > 0 ? wanted.length : undefined);
    const project = (item: string, index: number): string =>
      index < wanted.length ? projected(wanted[index]!, item, misfit, key, depth + 1) : misfit(item, key);
    return arrayText([...items.map(project), ...more]);
  }
  const isFit = expected === value || (value.startsWith('"') && fits(unquoted(expected), unquoted(value)));
  return isFit ? expected : misfit(value, key, expected);
}

/** The expectation with the values that the outcome has now. What it had in full is not left open. */
export const updated = (expected: string, actual: string, sample: Sample): string =>
  projected(expected, actual, (json, key, old) => {
    const isExact = old !== undefined && !old.includes(ANY);
    const limits = isExact ? UNCUT : LIMITS[old === undefined ? 1 : 0]!;
    return new Writer(sample, limits, isExact).write(json, key, true);
  });

/** Both are objects with a `state`, and a `result` or an `error`. */
export async function unmet(expected: string, actual: string, pause: Pause): Promise<ChangeList> {
  const collector = new ChangeCollector();
  const side = async (text: string): Promise<Operand> => new Operand(await treeOf(text, pause));
  const seen = projected(expected, actual, (json) => json);
  await collectChanges(collector, await side(expected), await side(seen), { pause });
  return collector.list;
}
