import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../../core/engine/engine';
import type { CardView } from '../../core/engine/operations/index';
import { schemaText } from '../../core/json-schema/digits';
import { didNotArrive } from '../../core/model/operations/action';
import { partsText } from '../../core/model/operations/content';
import type { Question } from '../../core/model/operations/question';
import { isActive, isUnfinished } from '../../core/model/operations/states';
import type { Input } from '../../core/net/client/driver';
import { isStoppedByHand } from '../exit';
import { tell } from '../terminal';
import type { Progress } from './progress';

export interface Answers {
  /** One for each question, in turn. */
  approvals: Input[];
  declines: boolean;
}

/** A flood is looked at in batches. */
const PAUSE_MS = 10;

/** Stands in for the user until the operation ends, or asks what no flag answers. */
export async function attend(
  engine: Engine,
  id: string,
  answers: Answers,
  progress: Progress,
  interrupted: Promise<void>,
): Promise<CardView> {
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
        tell('It is still working, so its result will be printed. Press Ctrl-C again to leave without it.');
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
      `${taskId === undefined ? 'It' : `Task ${taskId}`} waits for an answer. Run again with --decline, or --answer and JSON${shape}.`,
    );
    return false;
  }
  return true;
}
