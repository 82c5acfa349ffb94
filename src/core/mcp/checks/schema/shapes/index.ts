import * as z from 'zod/mini';
import { NOVEMBER_2025 } from '../../../revisions';
import { inputRequests } from './client-features';
import { clientRequests, notifications, payloads, serverRequests, type Method } from './methods';
import { Era, string, type Shape } from './primitives';
import { outputSchema } from './server-features';
import { coreTasks, extensionTasks } from './tasks';

/** What one revision requires of params and results. */
interface Shapes {
  methodNames: string[];
  method(name: string): Method | undefined;
  /** The two results that a call may get in place of its final one. */
  taskHandle: Shape | undefined;
  inputRequired: Shape;
  outputSchema: Shape;
}

const built = new Map<string, Shapes>();

/** Built on first use: most captures hold one revision. */
export function shapesOf(revision: string): Shapes {
  let shapes = built.get(revision);
  if (!shapes) built.set(revision, (shapes = build(new Era(revision))));
  return shapes;
}

function build(era: Era): Shapes {
  const tasks = era.isModern ? extensionTasks(era) : era.has(NOVEMBER_2025) ? coreTasks(era) : undefined;
  const builders = new Map(
    Object.entries({
      ...clientRequests(era),
      ...serverRequests(era),
      ...notifications(era),
      ...tasks?.methods,
    }),
  );
  const methods = new Map<string, Method>();
  return {
    methodNames: [...builders.keys()],
    method(name) {
      if (!methods.has(name) && builders.has(name)) methods.set(name, builders.get(name)!());
      return methods.get(name);
    },
    taskHandle: tasks?.handle,
    // `mcp-input-required-empty` requires at least one of the two.
    inputRequired: z.lazy(() =>
      payloads(era).result({}, { inputRequests: inputRequests(era), requestState: string }),
    ),
    outputSchema: z.lazy(() => outputSchema(era)),
  };
}
