import type { ActionKind, Cause } from '../../capture/records';
import { writtenText } from '../../json-schema/digits';
import { Json } from '../../json/json';
import { objectText, textAt, withMembers, type Member } from '../../json/text';
import { asObject } from '../../json/values';
import { CATALOG_KINDS } from '../../model/catalog';
import type { Operation } from '../../model/operations/operation';
import type { Question } from '../../model/operations/question';
import { isFinal } from '../../model/operations/states';
import type { Controls, Input, Offer, OperationController } from '../../net/client/driver';
import { watchCancel } from '../../net/client/watchdogs';
import { requireObjectText } from '../../net/require-json';
import { subjectOf } from '../read/describe';
import { CallRun, type UnderWay } from './call-run';
import type { Session } from './session';

const SAMPLING_REFUSAL = '{"code":-1,"message":"User rejected sampling request"}';

/** What a form sends if the user changes nothing. */
function defaultsOf(schema: unknown): string {
  const defaults = Object.entries(asObject(asObject(schema).properties)).flatMap(
    ([name, property]): Member[] => {
      const field = asObject(property);
      return field.default === undefined
        ? []
        : [[name, writtenText(field, 'default') ?? JSON.stringify(field.default)]];
    },
  );
  return objectText(defaults);
}

/** The result that approves a question. A sampling answer may be plain text, `{text}` or a whole result. */
function approval({ type, schema }: Question, answer: Input | undefined): string {
  if (type === 'url') return '{"action":"accept"}';
  const isPlain = type === 'sampling' && answer?.type === 'text' && !answer.text.trimStart().startsWith('{');
  const given = isPlain
    ? JSON.stringify({ text: answer.text })
    : requireObjectText(answer?.text ?? defaultsOf(schema), 'The answer');
  if (type === 'form') return withMembers('{"action":"accept"}', { content: given });
  if (textAt(given, 'content')) return given;
  const content = withMembers('{"type":"text"}', { text: textAt(given, 'text') ?? '""' });
  return withMembers('{"role":"assistant","model":"a person, through Wirelens","stopReason":"endTurn"}', {
    content,
  });
}

/** Carries out the user's actions on one MCP operation. */
export class McpController implements OperationController {
  readonly #session: Session;
  readonly #operation: Operation;
  /** Absent until the call is sent, and for a question that belongs to no call. */
  #run: CallRun | undefined;
  #force: (() => void) | undefined;

  constructor(session: Session, operation: Operation) {
    this.#session = session;
    this.#operation = operation;
  }

  /** Sends the call, unless it was cancelled meanwhile, or takes over one that is under way. */
  start(params: string | undefined, underWay?: UnderWay): void {
    const operation = this.#operation;
    if (!underWay && operation.state !== 'submitted') return;
    this.#run = new CallRun(this.#session, operation, params, underWay ?? { operation: operation.id });
  }

  /** Holds the call back. The user can still send it, which calls `force`. */
  withhold(reason: string, force: () => void): void {
    if (this.#operation.state !== 'submitted') return;
    this.#force = force;
    this.#session.live.note('not sent', reason, { operation: this.#operation.id }, 'not-sent');
  }

  controls(): Controls {
    const { openQuestion: question, state, method } = this.#operation;
    const run = this.#run;
    if (isFinal(state)) return { effects: {} };
    const cancel =
      run?.stopEffect ?? (question ? 'dismisses the question' : 'sends nothing, as nothing was sent');
    const effects = { cancel, ...(question && !run?.isStopping && this.#answerEffects(question)) };
    if (!run || (method !== 'tools/call' && method !== 'prompts/get')) return { effects };
    const steer = `cancels this call and sends ${method} again with the edited arguments`;
    const current = textAt(run.params, 'arguments') ?? '{}';
    return {
      effects: { ...effects, steer },
      steering: { type: 'arguments', current, schema: this.#schema() },
    };
  }

  offers(): Offer[] {
    if (this.#force) return [{ label: 'Call it anyway', effect: 'sends tools/call', take: this.#force }];
    if (this.#operation.state !== 'unknown' || !this.#run?.task?.isIdle) return [];
    return [{ label: 'Ask for the task again', effect: 'sends tasks/get', take: () => this.resume() }];
  }

  /** Polls its task again, in case polling had given up. */
  resume(): void {
    if (!isFinal(this.#operation.state)) this.#run?.task?.pollNow();
  }

  abandon(): void {
    this.#run?.abandon();
  }

  cancel(): void {
    const operation = this.#operation;
    const question = operation.openQuestion;
    const cause = this.#record('cancel');
    this.#run?.stop(cause);
    if (!this.#run && question) this.#refuse(question, '{"action":"cancel"}', cause);
    if (operation.taskId !== undefined) watchCancel(this.#session.live, operation, cause);
  }

  approve(answer: Input | undefined): void {
    const question = this.#operation.openQuestion!;
    const result = approval(question, answer);
    const cause = this.#record('approve', result, question);
    if (question.isRequest) this.#session.respond(question.id, 'result', result, cause);
    else this.#run?.sendAnswers(cause);
  }

  /** With the action `cancel` in `answer`, it dismisses the question instead. */
  decline(answer?: Input): void {
    const question = this.#operation.openQuestion!;
    if (question.type === 'sampling' && !question.isRequest) return this.cancel();
    const isDismissal =
      answer?.type === 'json' && Json.tryParse(answer.text)?.get('action').string === 'cancel';
    const result = `{"action":"${isDismissal ? 'cancel' : 'decline'}"}`;
    const cause = this.#record('decline', result, question);
    if (question.isRequest) this.#refuse(question, result, cause);
    else this.#run?.sendAnswers(cause);
  }

  steer({ text: input }: Input): void {
    const previous = this.#run!;
    const params = withMembers(previous.params ?? '{}', {
      arguments: requireObjectText(input, 'The arguments'),
    });
    const cause = this.#record('steer', input);
    // The new call waits until the first has been stopped, or the server would do the work twice.
    previous.stop(cause, () => {
      this.#run = new CallRun(this.#session, this.#operation, params, cause);
    });
  }

  #answerEffects({ type, isRequest }: Question): Controls['effects'] {
    if (type === 'unsupported') return {};
    const how = isRequest
      ? `answers ${type === 'sampling' ? 'sampling/createMessage' : 'elicitation/create'}`
      : this.#run?.answerEffect;
    if (type !== 'sampling')
      return { approve: `${how}, with action "accept"`, decline: `${how}, with action "decline"` };
    const decline = isRequest
      ? `${how}, with an error`
      : 'cancels the call, as inputResponses has no way to decline sampling';
    return { approve: `${how}, with your text`, decline };
  }

  #record(kind: ActionKind, input?: string, question?: Question): Cause {
    const effect = this.controls().effects[kind]!;
    return this.#session.live.recordAction(this.#operation, kind, effect, input, question);
  }

  #refuse({ id, type }: Question, result: string, cause: Cause): void {
    if (type === 'sampling') this.#session.respond(id, 'error', SAMPLING_REFUSAL, cause);
    else this.#session.respond(id, 'result', result, cause);
  }

  #schema(): unknown {
    const { method } = this.#operation;
    const subject = subjectOf(Json.parse(this.#run?.params ?? '{}'));
    const { catalog } = this.#session.live.connection;
    const items = CATALOG_KINDS.flatMap((kind) => catalog[kind]);
    return items.find(({ name, call }) => name === subject && call?.method === method)?.call?.schema ?? {};
  }
}
