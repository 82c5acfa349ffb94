/** Answers a server's questions: from the options, or else by asking the user. */
import type { Command as Parser } from 'commander';
import type { Engine } from '../../core/engine/engine';
import type { CardView } from '../../core/engine/operations';
import { shellWord } from '../../core/formats/snippets/literals';
import { encodeUtf8 } from '../../core/framing/bytes';
import { schemaText } from '../../core/json-schema/digits';
import { readShape } from '../../core/json-schema/shape/read-shape';
import { templateOf } from '../../core/json-schema/shape/starting-values';
import { pathText } from '../../core/json/path';
import { partsText } from '../../core/model/operations/content';
import type { Question } from '../../core/model/operations/question';
import { clip, oneLine } from '../../core/model/phrases';
import type { Input } from '../../core/net/client/driver';
import { requireJsonText } from '../../core/net/require-json';
import { repeated } from '../options';
import { tell } from '../terminal';

export interface AnswerOptions {
  answer?: string[];
  decline?: boolean;
}

export type Answer = { kind: 'approve'; input?: Input } | { kind: 'decline' };

export interface Answers {
  /** Each answers one question, in order. */
  approvals: Input[];
  declines: boolean;
  /** Asks the user, until `signal` says that the question has gone. Resolves to undefined if nobody answers. */
  ask?: (question: Question, signal: AbortSignal) => Promise<Answer | undefined>;
}

export const withAnswers = (parser: Parser): Parser =>
  parser
    .option(
      '--answer <json>',
      'approve the server’s question, such as an elicitation, with this answer (repeatable: one for each question)',
      repeated,
    )
    .option('--decline', 'decline every question that has no --answer');

function inputFrom(json: string): Input {
  const text = requireJsonText(json, 'An --answer, such as \'{"ok":true}\' or \'"yes"\',');
  return text.startsWith('"') ? { type: 'text', text: JSON.parse(text) as string } : { type: 'json', text };
}

export const answersFrom = ({ answer = [], decline = false }: AnswerOptions): Answers => ({
  approvals: answer.map(inputFrom),
  declines: decline,
});

/** Deals with a card's open question, and resolves to whether the operation can go on. */
export async function answerQuestion(engine: Engine, card: CardView, answers: Answers): Promise<boolean> {
  const { id, controls } = card;
  const question = card.question!;
  tell(`The server asks: ${[partsText(question.parts), question.url].filter(Boolean).join(' ')}`);
  if (!controls.effects.approve) return false;
  const input = answers.approvals.shift();
  if (input?.type === 'text' && question.type === 'form') {
    tell(`This question takes a JSON object that fits ${schemaText(question.schema)}, not a string.`);
    return false;
  }
  if (input?.type === 'json' && question.type === 'form') await tellMisfit(input.text, question.schema);

  const gone = whenGone(engine, card);
  const given: Answer | undefined = input
    ? { kind: 'approve', input }
    : answers.declines
      ? { kind: 'decline' }
      : undefined;
  const answer = given ?? (await answers.ask?.(question, gone.signal));
  if (gone.signal.aborted) return true;
  gone.abort();
  if (answer?.kind === 'approve') engine.approve(id, answer.input);
  else if (answer) engine.decline(id);
  return answer !== undefined;
}

/** The answer is sent all the same, since it may be meant as a test of the server. */
async function tellMisfit(json: string, schema: unknown): Promise<void> {
  const complaint = (await import('../items/values')).violationsOf(json, schema ?? {})[0];
  if (!complaint) return;
  const subject = pathText(complaint.at.path) || 'it';
  tell(
    `The answer does not fit the form: ${subject} ${clip(complaint.complaint, 300)}. It is sent as it is.`,
  );
}

/** How to get past a question that nobody answered. */
export function waitingLine({ taskId, question }: CardView): string {
  const { type, schema } = question!;
  const sample = schema ? templateOf(readShape(schema)) : type === 'reply' ? '"yes"' : '{}';
  const answer = `--answer ${shellWord(encodeUtf8(sample === 'null' ? '{}' : sample))}`;
  const fit = schema ? `, filled in to fit ${clip(schemaText(schema), 2000)}` : '';
  return `${taskId === undefined ? 'The call' : `Task ${oneLine(taskId)}`} is waiting for an answer. Run it again with --decline, or with ${answer}${fit}.`;
}

/** Aborts once the question is withdrawn or replaced, or the operation is cancelled. */
function whenGone(engine: Engine, { id, question }: CardView): AbortController {
  const gone = new AbortController();
  void (async () => {
    for (let version = 0; !gone.signal.aborted; version = await engine.nextChange(version)) {
      const now = engine.card(id)!;
      if (now.question?.id !== question!.id || now.actions.some(({ kind }) => kind === 'cancel'))
        gone.abort();
    }
  })();
  return gone;
}
