import type { Json } from '../json/json';
import { textAt, withMembers } from '../json/text';
import { CATALOG_KINDS } from '../model/catalog';
import type { Operation, Question } from '../model/operation';
import { isFinal } from '../model/states';
import { watchCancel } from '../net/cancel-watch';
import type { Controls, Input, Pilot } from '../net/driver';
import { requireObjectText } from '../net/usage-error';
import { Attempt } from './attempt';
import type { Session } from './session';

/** Carries out the user's actions on one MCP operation. */
export class McpPilot implements Pilot {
  /** The ids of questions that a legacy server asked as requests, which are answered with responses. */
  readonly serverRequests = new Map<string, Json>();
  readonly #session: Session;
  readonly #operation: Operation;
  /** Absent for a question that belongs to no call. */
  #attempt: Attempt | undefined;

  constructor(session: Session, operation: Operation) {
    this.#session = session;
    this.#operation = operation;
  }

  start(params: string | undefined): void {
    this.#attempt = new Attempt(this.#session, this.#operation, params, { operation: this.#operation.id });
  }

  controls(): Controls {
    const { openQuestion: question, state, method } = this.#operation;
    const attempt = this.#attempt;
    if (isFinal(state)) return { effects: {} };
    const effects: Controls['effects'] = {
      cancel: attempt?.stopEffect ?? 'answers elicitation/create with cancel',
    };
    if (question && question.type !== 'unsupported') {
      const how = this.serverRequests.has(question.id) ? 'answers elicitation/create' : attempt?.answerEffect;
      effects.approve = `${how}, with accept`;
      effects.decline = `${how}, with decline`;
    }
    if (!attempt || (method !== 'tools/call' && method !== 'prompts/get')) return { effects };
    effects.steer = `cancels this call and sends ${method} again with the edited arguments`;
    const current = textAt(attempt.params, 'arguments') ?? '{}';
    return { effects, steering: { type: 'arguments', current, schema: this.#schema() } };
  }

  cancel(): void {
    const operation = this.#operation;
    const question = operation.openQuestion;
    const cause = this.#session.line.act(operation, 'cancel', this.controls().effects.cancel!);
    this.#attempt?.stop(cause, false);
    const unattached = !this.#attempt && question && this.serverRequests.get(question.id);
    if (unattached) this.#session.respond(unattached, 'result', '{"action":"cancel"}', cause);
    if (operation.taskId !== undefined) watchCancel(this.#session.line, operation, cause);
  }

  approve(answer: Input | undefined): void {
    const question = this.#operation.openQuestion!;
    const content =
      question.type === 'form' ? requireObjectText(answer?.text ?? '{}', 'The answer') : undefined;
    this.#answer('approve', question, withMembers('{"action":"accept"}', { content }));
  }

  decline(): void {
    this.#answer('decline', this.#operation.openQuestion!, '{"action":"decline"}');
  }

  steer({ text: input }: Input): void {
    const previous = this.#attempt!;
    const params = withMembers(previous.params ?? '{}', {
      arguments: requireObjectText(input, 'The arguments'),
    });
    const cause = this.#session.line.act(this.#operation, 'steer', this.controls().effects.steer!, input);
    previous.stop(cause, true);
    this.#attempt = new Attempt(this.#session, this.#operation, params, cause);
  }

  #answer(kind: 'approve' | 'decline', question: Question, answer: string): void {
    const cause = this.#session.line.act(
      this.#operation,
      kind,
      this.controls().effects[kind]!,
      answer,
      question,
    );
    const requestId = this.serverRequests.get(question.id);
    if (requestId) this.#session.respond(requestId, 'result', answer, cause);
    else this.#attempt?.answer(question, answer, cause);
  }

  #schema(): unknown {
    const { method, title } = this.#operation;
    const { catalog } = this.#session.line.connection;
    const items = CATALOG_KINDS.flatMap((kind) => catalog[kind]);
    return items.find(({ name, call }) => name === title && call?.method === method)?.call?.schema ?? {};
  }
}
