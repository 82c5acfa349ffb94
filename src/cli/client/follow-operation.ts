import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../../core/engine/engine';
import type { CardView } from '../../core/engine/operations';
import { schemaText } from '../../core/json-schema/digits';
import { didNotArrive } from '../../core/model/operations/action';
import { partsText } from '../../core/model/operations/content';
import type { Question } from '../../core/model/operations/question';
import { isActive, isUnfinished } from '../../core/model/operations/states';
import type { Input } from '../../core/net/client/driver';
import { isStoppedByHand } from '../exit';
import { tell } from '../terminal';
import { Progress } from './progress';

export interface Answers {
  /** Each answers one question, in order. */
  approvals: Input[];
  declines: boolean;
}

/** This pause lets a flood of events be printed in batches. */
const PAUSE_MS = 10;

/**
 * Prints an operation's progress, answers its questions from the options, and cancels it on Ctrl-C. Resolves once it
 * has ended, or has asked a question that no option answers.
 */
export async function followOperation(
  engine: Engine,
  id: string,
  answers: Answers,
  interrupted: Promise<void>,
): Promise<CardView> {
  const progress = new Progress(engine);
  const stop = { isWanted: false, wasTold: false };
  let wake = (): void => {};
  void interrupted.then(() => {
    stop.isWanted = true;
    if (engine.card(id)!.controls.effects.cancel) engine.cancel(id);
    wake();
  });

  for (let version = 0; ; await sleep(PAUSE_MS)) {
    const card = await progress.show(id);
    const cancel = card.actions.find(({ kind }) => kind === 'cancel');
    const last = card.actions.at(-1);
    if (!isUnfinished(card.state)) return card;
    if (last && didNotArrive(last)) {
      // Giving the same answer again would only be refused again.
      if (last.kind !== 'cancel' || !isStoppedByHand() || !isActive(card.state)) return card;
      if (!stop.wasTold)
        tell(
          'The server is still working, so Wirelens waits for the result. Press Ctrl-C again to quit without it.',
        );
      stop.wasTold = true;
    } else if (stop.isWanted && cancel?.outcome !== 'requested') return card;
    if (card.question && !stop.isWanted && !answer(engine, card, card.question, answers)) return card;
    version = await new Promise((resolve) => {
      wake = () => resolve(version);
      void engine.nextChange(version).then(resolve);
    });
  }
}

/** Returns whether there was an answer to give. */
function answer(
  engine: Engine,
  { id, taskId, controls }: CardView,
  question: Question,
  answers: Answers,
): boolean {
  tell(`The server asks: ${[partsText(question.parts), question.url].filter(Boolean).join(' ')}`);
  if (!controls.effects.approve) return false;
  const approval = answers.approvals.shift();
  if (approval?.type === 'text' && question.type === 'form') {
    tell(`This question takes a JSON object that fits ${schemaText(question.schema)}, not a string.`);
    return false;
  }
  if (approval) engine.approve(id, approval);
  else if (answers.declines) engine.decline(id);
  else {
    const shape = question.schema ? ` that fits ${schemaText(question.schema)}` : '';
    tell(
      `${taskId === undefined ? 'The call' : `Task ${taskId}`} is waiting for an answer. Run it again with --decline, or with --answer and a JSON value${shape}.`,
    );
    return false;
  }
  return true;
}
