import type { Engine } from '../../core/engine/engine';
import type { CardView } from '../../core/engine/operations';
import { ACTION_LABELS } from '../../core/model/operations/action';
import { partsText } from '../../core/model/operations/content';
import { isActive, isUnfinished } from '../../core/model/operations/states';
import { joined, oneLine } from '../../core/model/phrases';
import { tell } from '../terminal';

/** This filter selects the rows that report progress, such as notifications, logs and status updates. */
const PROGRESS_ROWS =
  '-kind:request -kind:response -kind:comment -kind:close -kind:action -dir:out -method:notifications/subscriptions/*';
const LINES_AT_ONCE = 100;

/** Prints on stderr what the page's timeline and task card would show of an operation. */
export class Progress {
  readonly #engine: Engine;
  readonly #printed = new Set<string>();
  #rowsSeen = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Prints what is new, and resolves to the operation's card. */
  async show(operation: string): Promise<CardView> {
    await this.#showRows();
    const card = this.#engine.card(operation)!;
    const { state, trail, actions, output, taskId, activity } = card;
    // A polled task reports its progress in responses, which the filter leaves out.
    if (taskId !== undefined)
      this.#printOnce(`task ${activity}`, `  ${joined(`task ${oneLine(taskId)}`, activity)}`);
    for (const { id, kind, outcome, effect, detail } of actions) {
      this.#printOnce(
        `${id} ${outcome}`,
        `${ACTION_LABELS[kind]} ${outcome}: ${joined(outcome === 'requested' && effect, detail) || effect}`,
      );
    }
    const reason = !isUnfinished(state) && state !== 'completed' && oneLine(partsText(output.parts), 1000);
    // Progress rows already show that it is working, so an active state is printed only if there are none.
    if (!isActive(state) || this.#rowsSeen === 0)
      this.#printOnce(`${trail.length} ${state}`, reason ? `${state}: ${reason}` : state);
    return card;
  }

  async #showRows(): Promise<void> {
    const { total, offset, rows } = await this.#engine.rowWindow(PROGRESS_ROWS, 'tail', LINES_AT_ONCE);
    if (offset > this.#rowsSeen) tell(`  … ${offset - this.#rowsSeen} more`);
    for (const { label, state, summary, via } of rows.slice(Math.max(this.#rowsSeen - offset, 0))) {
      const line = `  ${joined(label, state, summary)}`;
      if (via === 'NOTE') this.#printOnce(line, line);
      else tell(line);
    }
    this.#rowsSeen = total;
  }

  #printOnce(key: string, line: string): void {
    if (!this.#printed.has(key)) tell(line);
    this.#printed.add(key);
  }
}
