import { prettyPrint } from '../../json/text';
import { clip, counted } from '../../model/phrases';
import type { RowClass } from '../../model/rows/row-index';
import { sliceBreaks } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import { both, bounded, MAX_CHARACTERS, type Pair } from './bounds';
import { canonical, type Canonical } from './canonical';

export interface Comparison {
  texts: Pair<string>;
  /** About the two whole payloads, however little of them is shown. */
  verdict: string;
  /** What is not shown, or could not be compared. */
  caveat: string | undefined;
}

/** Indenting a longer text would keep a Cancel waiting. */
const MAX_INDENTED = 400_000;

interface Side {
  sent: string;
  isJson: boolean;
  /** Without the members that differ in every request. */
  stable: Canonical;
}

export async function compareMessages(
  { model, payloads, recorder: { clock } }: EngineContext,
  rows: Pair<number>,
  sortsKeys: boolean,
): Promise<Comparison> {
  const pause = sliceBreaks(clock);
  async function read(row: number): Promise<Side> {
    const payload = await payloads.read(row);
    await pause();
    const sent = payload?.text ?? (await payloads.text(row));
    if (!payload?.json) return { sent, isJson: false, stable: { text: sent, omitted: new Map() } };
    const omits = payload.envelope && volatileMembersOf(model.rows.classOf(row));
    return { sent, isJson: true, stable: await canonical(sent, { sortsKeys, omits, pause }) };
  }

  const sides: Pair<Side> = [await read(rows[0]), await read(rows[1])];
  const verdict = verdictOf(sides, sortsKeys);
  if (sides.every(({ sent }) => sent.length <= MAX_CHARACTERS)) {
    const whole = async ({ sent, isJson }: Side): Promise<string> =>
      isJson ? prettyPrint((await canonical(sent, { sortsKeys, pause })).text) : sent;
    const { texts, isCut } = bounded([await whole(sides[0]), await whole(sides[1])]);
    if (!isCut) return { texts, verdict, caveat: undefined };
  }

  // Without the volatile members, so that the part that is shown starts at a difference that matters.
  const isHuge = sides.some(({ sent }) => sent.length > MAX_INDENTED);
  const { texts, start, isCut } = bounded(
    both(sides, ({ stable: { text }, isJson }) => (isJson && !isHuge ? prettyPrint(text) : text)),
  );
  const canIndent = isHuge && start === 0 && sides.every(({ isJson }) => isJson);
  const part =
    start > 0
      ? `a part from the first difference on, after ${counted(start, 'identical character')}`
      : 'the start';
  return {
    texts: canIndent ? bounded(both(texts, prettyPrint)).texts : texts,
    verdict,
    caveat: isCut
      ? `Too large to show whole: this is ${part}. Ids are left out. For the whole payload, use Save in the row’s detail.`
      : 'Ids are left out.',
  };
}

function verdictOf([a, b]: Pair<Side>, sortsKeys: boolean): string {
  if (a.sent === b.sent) return 'Identical';
  if (a.stable.text !== b.stable.text) return 'They differ';
  const [old, now] = [a.stable.omitted, b.stable.omitted];
  const keys = [...new Set([...old.keys(), ...now.keys()])].filter((key) => old.get(key) !== now.get(key));
  return `The same but for ${clip(keys.join(', '), 120) || `white space or escapes${sortsKeys ? ', or key order' : ''}`}`;
}

// What differs from one request to the next by design, as patterns of paths. They name only the protocols' own
// members, so an `id` or a `timestamp` in a tool's data or an agent's parts still counts.
const MCP_META = String.raw`(params|result) _meta (progressToken|traceparent|tracestate|baggage|io\.modelcontextprotocol/(subscriptionId|related-task))`;
const MCP_SERVER = '(params|result|result task) (taskId|createdAt|lastUpdatedAt|progressToken|requestState)';

const A2A_ID = '(task|context|message|artifact)(Id|_id)';
const A2A_EVENT = String.raw`(result )?((task|message|(status|artifact)(Update|_update)|tasks \*) )?`;
const A2A_SERVER = String.raw`${A2A_EVENT}(id|status timestamp|((status message|history \*|artifact|artifacts \*) )?${A2A_ID})`;

const anyOf = (...paths: string[]): RegExp => new RegExp(`^(${paths.join('|')})$`);

/** The task or the context that a client names is what it asks about, and so counts. */
function volatileMembersOf({ exchange, from }: RowClass): RegExp {
  const { protocol, restMethod } = exchange!.request;
  if (protocol !== 'a2a')
    return from === 'server' ? anyOf('id', MCP_META, MCP_SERVER) : anyOf('id', MCP_META);
  if (from === 'server') return anyOf(A2A_SERVER);
  return restMethod ? anyOf('message message(Id|_id)') : anyOf('id', 'params message message(Id|_id)');
}
