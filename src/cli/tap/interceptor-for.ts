import { clock } from '../../browser/clock';
import { TapInterceptor } from '../../core/intercept/interceptor';
import type { InterceptRule } from '../../core/intercept/api';
import { percentDecoded } from '../../core/json/values';
import { counted } from '../../core/model/phrases';
import type { TapLog } from './log';

/** What acts on one tap's messages. Each of the `faults`, which were given with --fault, gets a row. */
export function interceptorFor(log: TapLog, faults: Omit<InterceptRule, 'id'>[] = []): TapInterceptor {
  const { id, name, address } = log.info;
  for (const { filter, action, times } of faults)
    log.note(
      'a fault is in force',
      `--fault ${filter} => ${action}${times ? `, ${counted(times, 'time')}` : ''}`,
    );
  return new TapInterceptor({
    tap: id,
    names: [name ?? '', percentDecoded(address)],
    clock,
    faults: faults.map((fault, index) => ({ ...fault, id: `fault ${index + 1}` })),
  });
}
