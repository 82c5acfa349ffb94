import { clock } from '../../browser/clock';
import type { InterceptRule } from '../../core/intercept/api';
import { TapInterceptor } from '../../core/intercept/interceptor';
import { parseFault } from '../../core/intercept/rule';
import { percentDecoded } from '../../core/json/values';
import { UsageError } from '../../core/net/usage-error';
import { tell } from '../terminal';
import type { TapLog } from './log';

/** What acts on one tap's messages. The `faults` are as they were given with --fault. */
export function interceptorFor(log: TapLog, faults: string[] = []): TapInterceptor {
  const { id, name, address } = log.info;
  const rules = faults.map((text, index) => ({ ...faultOf(text), id: `${id}.fault${index + 1}` }));
  for (const text of faults) log.note('a fault is in force', `--fault ${text}`);
  const told = new Set<string>();
  return new TapInterceptor({
    tap: id,
    names: [name ?? '', percentDecoded(address)],
    clock,
    faults: rules,
    // With no page, this is all that shows that a fault has struck, or that another was used in its place.
    onFault({ action, reason }) {
      const line = `wirelens: Injected “${action}” for ${reason}`;
      if (!told.has(line)) tell(line);
      told.add(line);
    },
  });
}

function faultOf(text: string): Omit<InterceptRule, 'id'> {
  try {
    return parseFault(text);
  } catch (error) {
    throw new UsageError(`--fault “${text}”: ${(error as Error).message}`);
  }
}
