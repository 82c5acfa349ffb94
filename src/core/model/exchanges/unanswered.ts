import { RESTARTING, type CloseRecord } from '../../capture/records';
import { flawText } from '../../framing/garbled';
import { withCause } from '../causes';
import { isPage, titleOfPage } from '../causes/explanation';
import { deedOf } from '../interventions/wording';
import { frameLimitText } from '../limits';
import type { Operation } from '../operations/operation';
import type { Origin } from '../operations/origin';
import { oneLine } from '../phrases';
import {
  isHttpError,
  isOnChannel,
  isResumption,
  isStream,
  isSuccess,
  redirectTarget,
  statusLine,
  type Exchange,
} from './exchange';
import { unreadableOutcome } from './unreadable-answer';

interface Unanswered {
  /** `failed` only where the work has certainly failed. */
  state: 'failed' | 'unknown';
  reason: string;
}

/** The reason for a close, which not every source gives. */
export const inParentheses = (reason: string | undefined): string => (reason ? ` (${reason})` : '');

/** The body of a response that held no answer, such as a proxy's error page. A reason quotes only its start. */
export const bodyOrigin = (exchange: Exchange): Origin | undefined =>
  exchange.bodyStart && !isStream(exchange)
    ? { row: exchange.lastRow, exchange: exchange.request.exchange, isError: true }
    : undefined;

/** Ends an operation whose exchange has ended without an answer. */
export function giveUpUnanswered(operation: Operation, exchange: Exchange, at: number): void {
  const { state, reason } = whyUnanswered(exchange);
  operation.giveUp(state, reason, at, bodyOrigin(exchange));
}

/** Why an exchange that has ended brought no answer. */
export function whyUnanswered(exchange: Exchange): Unanswered {
  const { state, reason } = whatHappened(exchange);
  const alteration = exchange.interference?.alteration;
  if (alteration) {
    const outcome = isHttpError(exchange) ? `HTTP ${statusLine(exchange)}.` : 'The client got no answer.';
    return { state, reason: `${outcome} ${deedOf(alteration)}` };
  }
  if (exchange.carrier?.close?.intervention)
    return { state: 'unknown', reason: 'The client got no answer. Wirelens cut the connection.' };
  return { state, reason: withCause(reason, exchange) };
}

function whatHappened(exchange: Exchange): Unanswered {
  const { close, response, bodyStart, carrier } = exchange;
  const gist = (isPage(exchange) && titleOfPage(bodyStart)) || bodyStart;
  const body = gist ? `: ${oneLine(gist, 600)}` : '.';
  if (close?.isCut && !isHttpError(exchange)) return { state: 'unknown', reason: notObservable(close) };
  if (isSuccess(exchange) && exchange.isPartlyRead) return { state: 'unknown', reason: frameLimitText() };
  if ((carrier ?? exchange).close?.reason === RESTARTING && !isHttpError(exchange))
    return {
      state: 'unknown',
      reason: 'A restart cut it off before an answer. Some of the work may have been done.',
    };
  if (exchange.problem && close?.by === 'server')
    return { state: 'unknown', reason: `Its answer cannot be read. ${exchange.problem}` };
  const unreadable = whyUnreadable(exchange);
  if (unreadable) return unreadable;
  if (isResumption(exchange)) {
    const reason = `The stream broke, and could not be resumed (${statusLine(exchange)}). The work may have gone on.`;
    return { state: 'unknown', reason };
  }
  if (isHttpError(exchange)) return { state: 'failed', reason: `HTTP ${statusLine(exchange)}${body}` };
  if (carrier && (isOnChannel(exchange) || isSuccess(exchange))) return whyCarrierFailed(carrier);
  if (close?.by === 'client')
    return { state: 'unknown', reason: `Closed before an answer${close.reason ? `: ${close.reason}` : ''}.` };
  if (!response)
    return { state: 'failed', reason: `No response${inParentheses(close?.reason)}.${corsAdvice(exchange)}` };
  if (close?.by === 'network') {
    return { state: 'unknown', reason: 'The connection broke before an answer. The work may have gone on.' };
  }
  if (isStream(exchange)) {
    const hint = exchange.sse.isUnterminated ? ' Its last event was unterminated.' : '';
    return { state: 'unknown', reason: `The server closed the stream without an answer.${hint}` };
  }
  if (redirectTarget(exchange)) {
    return {
      state: 'failed',
      reason: `HTTP ${statusLine(exchange)}, which was not followed.`,
    };
  }
  if (!bodyStart)
    return {
      state: 'unknown',
      reason: `${response.status ? 'HTTP' : 'It got'} ${statusLine(exchange)}, with no answer in it.`,
    };
  return { state: 'failed', reason: `HTTP ${statusLine(exchange)}, but no answer to this request${body}` };
}

function whyUnreadable(exchange: Exchange): Unanswered | undefined {
  const answer = unreadableOutcome(exchange);
  if (!answer) return undefined;
  const isOver = exchange.close?.by === 'server' && !exchange.carrier && !isStream(exchange);
  return { state: isOver ? 'failed' : 'unknown', reason: flawText(answer) };
}

const notObservable = ({ reason = 'the recording was cut' }: CloseRecord): string =>
  `Its answer is not observable: ${reason}.`;

function whyCarrierFailed({ request, close, isPartlyRead }: Exchange): Unanswered {
  if (close?.isCut) return { state: 'unknown', reason: notObservable(close) };
  if (isPartlyRead) return { state: 'unknown', reason: frameLimitText() };
  const why = inParentheses(close?.reason);
  if (!close) return { state: 'unknown', reason: 'No answer came in time.' };
  return request.channel === 'stdio'
    ? { state: 'failed', reason: `The process ended before it answered${why}.` }
    : {
        state: 'unknown',
        reason: `The connection closed before an answer${why}. The work may have gone on.`,
      };
}

function corsAdvice({ request, vantage }: Exchange): string {
  if (!vantage.blindSpots.includes('preflights')) return '';
  const names = request.headers.map(([name]) => name).filter((name) => name !== 'Accept');
  return ` The server may have stopped, or a gateway may have answered without CORS, or its Access-Control-Allow-Headers may lack one of ${names.join(', ')}.`;
}
