/** The `task:` and `conn:` terms. An exact id wins, or `task:t1` would also match t10, and `conn:c1` a server named rpc1. */
import type { Model } from '../model';
import type { Operation } from '../operations/operation';
import type { RowClass } from '../rows/row-index';

export type ClassTest = (row: RowClass) => boolean;

export function taskTest({ operations }: Model, value: string): ClassTest {
  const isNamed = ({ id, taskId }: Operation): boolean => id === value || taskId === value;
  const isBegun = ({ taskId }: Operation): boolean => !!taskId?.startsWith(value);
  const part = value.toLowerCase();
  const isTitled = ({ title }: Operation): boolean => title.toLowerCase().includes(part);
  const all = [...operations.values()];
  const isMeant = [isNamed, isBegun].find((test) => all.some(test)) ?? isTitled;
  return ({ operation }) => !!operation && isMeant(operation);
}

export function connectionTest({ connections }: Model, value: string): ClassTest {
  if (connections.has(value)) return ({ connection }) => connection.id === value;
  const all = [...connections.values()];
  // The number on a connection's chip. A longer one is more likely a port.
  if (/^\d\d?$/.test(value) || all.some(({ ordinal }) => `${ordinal + 1}` === value))
    return ({ connection }) => connection.ordinal + 1 === Number(value);
  const holds = (text: string): boolean => text.toLowerCase().includes(value.toLowerCase());
  // A process's chip shows its name in the config, which is also its address.
  const named = all.filter(
    ({ name, record }) =>
      holds(name) || holds(/^stdio:(.*)/.exec(record.address)?.[1]?.replaceAll('%20', ' ') ?? ''),
  );
  const meant = new Set(named.length > 0 ? named : all.filter(({ record }) => holds(record.address)));
  return ({ connection }) => meant.has(connection);
}
