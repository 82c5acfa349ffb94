/** A whole id means its owner alone, or `task:t1` would bring t10 along, and `conn:c1` a server named rpc1. */
import type { Model } from '../model';
import type { Operation } from '../operation';
import type { RowClass } from '../row-index';

export type ClassTest = (row: RowClass) => boolean;

export function taskTest({ operations }: Model, value: string): ClassTest {
  const isNamed = ({ id, taskId }: Operation): boolean => id === value || taskId === value;
  if ([...operations.values()].some(isNamed)) return ({ operation }) => !!operation && isNamed(operation);
  return ({ operation }) => !!operation?.taskId?.startsWith(value);
}

export function connectionTest({ connections }: Model, value: string): ClassTest {
  if (connections.has(value)) return ({ connection }) => connection.id === value;
  const part = value.toLowerCase();
  return ({ connection }) => connection.name.toLowerCase().includes(part);
}
