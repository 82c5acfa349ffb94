/** Recognises errors which show that an agent does not do what its card declares. */
import { errorText, METHOD_NOT_FOUND } from '../../framing/json-rpc';
import { statusLine, type Exchange, type Message } from '../../model/exchanges/exchange';
import { oneLine } from '../../model/phrases';
import { bindingOf } from '../bindings/index';
import { A2A_ERRORS } from '../errors';
import { isStreaming } from '../methods';

interface CardMismatch {
  of: 'version' | 'streaming';
  /** Such as "SendMessage got HTTP 404 Not Found". */
  evidence: string;
}

/** `exchange` is that of a message that starts a task. */
export function cardMismatchIn(exchange: Exchange, reply: Message | undefined): CardMismatch | undefined {
  const binding = bindingOf(exchange);
  const error = reply?.envelope.type === 'error' ? reply.envelope.error : undefined;
  const code = error && binding.errors.codeOf(error);
  const method = exchange.call?.method ?? '';
  const evidence = `${method} got ${error ? oneLine(errorText(error)) : `HTTP ${statusLine(exchange)}`}`;
  if (isStreaming(method) && code === A2A_ERRORS.UNSUPPORTED_OPERATION.code)
    return { of: 'streaming', evidence };
  const isRefused = code === METHOD_NOT_FOUND || code === A2A_ERRORS.VERSION_NOT_SUPPORTED.code;
  return isRefused || binding.lacksRoute?.(exchange) ? { of: 'version', evidence } : undefined;
}
