/** In a system of tapped agents, a question is put to the agent that made the call. The user answers only the outermost. */
import type { CallTree } from '../../model/hops/call-tree';
import type { Operation } from '../../model/operations/operation';
import { isWaiting } from '../../model/operations/states';
import { isRunning, type EngineContext } from '../context';

/** Each has no tree until that code has loaded. */
const trees = new WeakMap<EngineContext, CallTree | undefined>();

/** It begins to load with the first tap, and so before any question. */
function treeOf(context: EngineContext): CallTree | undefined {
  const { model, active, changes } = context;
  if (!trees.has(context) && active.size > 1 && [...active.values()].some(({ tap }) => tap)) {
    trees.set(context, undefined);
    import('../../model/hops/call-tree').then(
      ({ CallTree }) => (trees.set(context, new CallTree(model)), changes.announce()),
      () => 'Each question is then the user’s.',
    );
  }
  return trees.get(context);
}

/** For each waiting call that a running task has made: the outermost such task. */
export function delegatedQuestions(context: EngineContext): Map<Operation, Operation> {
  const delegated = new Map<Operation, Operation>();
  const tree = treeOf(context);
  const asks = (operation: Operation): boolean => isWaiting(operation.state) && isRunning(context, operation);
  if (!tree || ![...context.model.operations.values()].some(asks)) return delegated;
  const outermost = new Map<Operation, Operation>();
  for (const { operation, parent } of tree.branches) {
    if (!parent || !isRunning(context, parent.operation)) continue;
    outermost.set(operation, outermost.get(parent.operation) ?? parent.operation);
    if (asks(operation)) delegated.set(operation, outermost.get(operation)!);
  }
  return delegated;
}

/** Tells which operations wait for the user's own answer. */
export const needsUser =
  (delegated: Map<Operation, Operation>) =>
  (operation: Operation): boolean =>
    isWaiting(operation.state) && !delegated.has(operation);
