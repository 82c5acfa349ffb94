import { compact } from '../../json/text';
import type { Control } from '../../model/operations/action';
import type { Operation } from '../../model/operations/operation';
import type { Completion, Input, OperationController } from '../../net/client/driver';
import { textDraft, type MessageDraft } from '../../net/client/message-draft';
import { requireJsonText, requireObjectText } from '../../net/require-json';
import { UsageError } from '../../net/usage-error';
import { guardInput, controllerOf, type EngineContext, requireDriver, readyToSend } from '../context';
import { addresseeOf, type Addressee } from '../conversations';
import { requestView, type RequestView } from './raw';

/** Starts operations and acts on them. `params` is JSON text. A command that throws has sent nothing. */
export interface CommandApi {
  /** Both resolve to the operation's id without waiting for an answer. */
  request(connection: string, method: string, params?: string): Promise<string>;
  /** With `to`, it answers or steers that task, provided that the task is still as the user saw it. */
  message(connection: string, draft: MessageDraft, to?: Addressee): Promise<string>;
  preview(connection: string, method: string, params?: string): RequestView;
  /** Like `preview`, but with an id of its own and without the user's headers, to be edited and sent raw. */
  prepareRaw(connection: string, method: string, params?: string): RequestView;
  previewMessage(connection: string, draft: MessageDraft, to?: Addressee): RequestView;
  complete(connection: string, completion: Completion): Promise<string[]>;
  cancel(operation: string): void;
  approve(operation: string, answer?: Input): void;
  decline(operation: string, answer?: Input): void;
  steer(operation: string, input: Input): void;
  /** Answers an agent's open question with this text and nothing else. */
  reply(operation: string, text: string): void;
  takeOffer(operation: string, label: string): void;
}

const PARTICIPLES: Record<Control, string> = {
  cancel: 'cancelled',
  approve: 'approved',
  decline: 'declined',
  steer: 'steered',
  reply: 'replied to',
};

const NOT_AN_AGENT = 'An MCP server takes requests, not messages. Call one of its tools.';

function checked(method: string, params: string | undefined): [string, string | undefined] {
  if (method === '') throw new UsageError('The method is empty.');
  return [method, params === undefined ? undefined : requireObjectText(params, 'The params')];
}

function checkedDraft(draft: MessageDraft): MessageDraft {
  const object = (text: string | undefined): string | undefined =>
    text && compact(requireObjectText(text, 'The metadata'));
  const parts = draft.parts.map((part) => ({
    ...(part.type === 'data' ? { ...part, json: compact(requireJsonText(part.json, 'A data part')) } : part),
    metadata: object(part.metadata),
  }));
  return { ...draft, parts, metadata: object(draft.metadata) };
}

export function commandApi(context: EngineContext): CommandApi {
  const { model, active, changes } = context;

  function controllerFor(id: string, kind?: Control, input?: Input): OperationController | undefined {
    const operation = model.operations.get(id);
    if (!operation) throw new UsageError(`There is no operation “${id}”.`);
    const controller = controllerOf(context, operation);
    if (!controller && !active.get(operation.connection)?.driver)
      requireDriver(context, operation.connection);
    const live = active.get(operation.connection)?.live;
    if (live && input) guardInput(context, live, input.text, input.remark);
    if (!kind || controller?.controls().effects[kind] !== undefined) return controller;
    throw new UsageError(`${operation.title} cannot be ${PARTICIPLES[kind]} now: it is ${operation.state}.`);
  }

  function taskOf({ operation: id, question }: Addressee): Operation {
    const canTakeMessage = controllerFor(id)?.controls().effects.steer !== undefined;
    const task = model.operations.get(id)!;
    if (canTakeMessage && task.state !== 'unknown' && addresseeOf(task).question === question) return task;
    throw new UsageError(`Nothing was sent: the task has moved on, and is ${task.state}.`);
  }

  function preview(connection: string, method: string, params?: string): RequestView {
    const { live, driver } = requireDriver(context, connection);
    const request = live.complete(driver.prepare(...checked(method, params), false));
    return requestView(live.recorder.redactor.request(request));
  }

  return {
    async request(connection, method, params) {
      const request = checked(method, params);
      const { live, driver } = await readyToSend(context, connection);
      guardInput(context, live, params);
      return driver.request(...request).id;
    },
    async message(connection, given, to) {
      const draft = checkedDraft(given);
      const { live, driver } = await readyToSend(context, connection);
      if (!driver.message) throw new UsageError(NOT_AN_AGENT);
      if (draft.parts.every((part) => part.type === 'text' && part.text.trim() === ''))
        throw new UsageError('Write a message first.');
      const task = to && taskOf(to);
      guardInput(context, live, driver.compose?.(draft, task)[1]);
      return (await driver.message(draft, task)).id;
    },
    preview,
    prepareRaw: (connection, method, params) =>
      requestView(requireDriver(context, connection).driver.prepare(...checked(method, params), true)),
    previewMessage(connection, draft, to) {
      const request = requireDriver(context, connection).driver.compose?.(
        checkedDraft(draft),
        to && taskOf(to),
      );
      if (!request) throw new UsageError(NOT_AN_AGENT);
      return preview(connection, ...request);
    },
    complete: async (connection, completion) =>
      (await requireDriver(context, connection).driver.complete?.(completion)) ?? [],
    cancel: (operation) => controllerFor(operation, 'cancel')?.cancel(),
    approve: (operation, answer) => controllerFor(operation, 'approve', answer)?.approve?.(answer),
    decline: (operation, answer) => controllerFor(operation, 'decline', answer)?.decline?.(answer),
    steer: (operation, input) => controllerFor(operation, 'steer', input)?.steer?.(input),
    reply(operation, text) {
      const controller = controllerFor(operation, 'reply', { type: 'text', text });
      if (text.trim() === '') throw new UsageError('Write your reply first.');
      controller?.reply?.(textDraft(text));
    },
    takeOffer(operation, label) {
      const offer = controllerFor(operation)
        ?.offers?.()
        .find((candidate) => candidate.label === label);
      if (!offer) throw new UsageError(`“${label}” is no longer available.`);
      offer.take();
      changes.announce();
    },
  };
}
