import { setTimeout as sleep } from 'node:timers/promises';
import type { Transport } from '../../core/capture/connection-records';
import type { Engine } from '../../core/engine/engine';
import type { CardView } from '../../core/engine/operations';
import { RACE_MS } from '../../core/model/checks/race';
import { didNotArrive } from '../../core/model/operations/action';
import { partsText } from '../../core/model/operations/content';
import { isActive, isUnfinished } from '../../core/model/operations/states';
import { oneLine } from '../../core/model/phrases';
import { CANCEL_PATIENCE_MS } from '../../core/net/client/watchdogs';
import { isStoppedByHand } from '../exit';
import { tell } from '../terminal';
import { type Answers, answerQuestion, waitingLine } from './answers';
import { Progress } from './progress';

/** This pause lets a flood of events be printed in batches, and the checks see what follows an answer. */
const PAUSE_MS = 10;
const SHARED_TRANSPORTS: (Transport | undefined)[] = ['stdio', 'websocket', 'http+sse'];
/** By then the engine has said that a cancel was ignored. */
const CANCEL_WAIT_MS = CANCEL_PATIENCE_MS + 500;

/**
 * Prints an operation's progress, answers its questions, and cancels it on Ctrl-C or at the time limit. Resolves once
 * it has ended, or has asked a question that nobody answers. `onChange` is told whether it has come to such a rest.
 */
export async function followOperation(
  engine: Engine,
  id: string,
  answers: Answers,
  interrupted: Promise<void>,
  onChange?: (card: CardView, isResting: boolean) => void,
): Promise<CardView> {
  const progress = new Progress(engine);
  const stop = { isWanted: false, wasTold: false, isOverdue: false };
  let wake = (): void => {};
  void interrupted.then(async () => {
    stop.isWanted = true;
    if (engine.card(id)!.controls.effects.cancel) engine.cancel(id);
    wake();
    if (isStoppedByHand()) return;
    // Nobody is there to press Ctrl-C again if the server never takes the cancel.
    await sleep(CANCEL_WAIT_MS, undefined, { ref: false });
    stop.isOverdue = true;
    wake();
  });

  function isOver({ state, actions }: CardView): boolean {
    const last = actions.at(-1);
    if (!isUnfinished(state) || stop.isOverdue) return true;
    if (!last || !didNotArrive(last))
      return stop.isWanted && actions.find(({ kind }) => kind === 'cancel')?.outcome !== 'requested';
    // Giving the same answer again would only be refused again.
    if (last.kind !== 'cancel' || !isStoppedByHand() || !isActive(state)) return true;
    if (!stop.wasTold)
      tell(
        'The server is still working, so Wirelens waits for the result. Press Ctrl-C again to quit without it.',
      );
    stop.wasTold = true;
    return false;
  }

  for (let version = 0; ; await pause(PAUSE_MS, () => mayHearMore(engine, id))) {
    let card = await progress.show(id);
    if (card.isWindingUp) {
      await pause(RACE_MS, () => engine.card(id)!.isWindingUp);
      card = await progress.show(id);
    }
    const hasEnded = isOver(card);
    const mustAnswer = card.question !== undefined && !stop.isWanted;
    onChange?.(card, hasEnded || mustAnswer);
    if (hasEnded || mustAnswer) await progress.flush();
    if (hasEnded || (mustAnswer && !(await answerQuestion(engine, card, answers)))) return card;
    version = await new Promise((resolve) => {
      wake = () => resolve(version);
      void engine.nextChange(version).then(resolve);
    });
  }
}

async function pause(milliseconds: number, isWorthIt: () => boolean): Promise<void> {
  const end = performance.now() + milliseconds;
  do await sleep(1);
  while (performance.now() < end && isWorthIt());
}

/** On a transport that calls share, no answer has an end. */
const mayHearMore = (engine: Engine, id: string): boolean =>
  engine.totals().openRequests > 0 ||
  isUnfinished(engine.card(id)!.state) ||
  engine.connections().some(({ identity }) => SHARED_TRANSPORTS.includes(identity?.transport));

/** The state in which an operation was left, with the reason if it did not complete. */
export function outcomeLine(card: CardView): string {
  const { state, output, question, controls } = card;
  if (question && controls.effects.approve) return waitingLine(card);
  if (isActive(state)) return `${state}: The server may still be working on it.`;
  const reason = !isUnfinished(state) && state !== 'completed' && oneLine(partsText(output.parts), 1000);
  return reason ? `${state}: ${reason}` : state;
}
