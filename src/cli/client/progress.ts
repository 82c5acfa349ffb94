import type { Engine } from '../../core/engine/engine';
import type { CardView } from '../../core/engine/operations/index';
import { ACTION_LABELS } from '../../core/model/operations/action';
import { partsText } from '../../core/model/operations/content';
import { isActive, isUnfinished } from '../../core/model/operations/states';
import { joined, oneLine } from '../../core/model/phrases';
import { tell } from '../terminal';

/** The rows that say how it is going. Results and requests are not among them. */
const NEWS =
  '-kind:request -kind:response -kind:comment -kind:close -kind:action -dir:out -method:notifications/subscriptions/*';
const LINES_AT_ONCE = 100;

/** Tells on stderr what the timeline and the card would show. */
export class Progress {
  readonly #engine: Engine;
  readonly #told = new Set<string>();
  #rows = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Resolves to the card as it stood once its rows were told. */
  async show(operation: string): Promise<CardView> {
    await this.#showRows();
    const card = this.#engine.card(operation)!;
    const { state, trail, actions, output, taskId, activity } = card;
    // What a task's polls bring is in no row of those.
    if (taskId !== undefined)
      this.#once(`task ${activity}`, `  ${joined(`task ${oneLine(taskId)}`, activity)}`);
    for (const { id, kind, outcome, effect, detail } of actions) {
      this.#once(
        `${id} ${outcome}`,
        `${ACTION_LABELS[kind]} ${outcome}: ${joined(outcome === 'requested' && effect, detail) || effect}`,
      );
    }
    const reason = !isUnfinished(state) && state !== 'completed' && oneLine(partsText(output.parts), 1000);
    // Where rows are coming in they say so, and this would come after them.
    if (!isActive(state) || this.#rows === 0)
      this.#once(`${trail.length} ${state}`, reason ? `${state}: ${reason}` : state);
    return card;
  }

  async #showRows(): Promise<void> {
    const { total, offset, rows } = await this.#engine.rowWindow(NEWS, 'tail', LINES_AT_ONCE);
    if (offset > this.#rows) tell(`  … ${offset - this.#rows} more`);
    for (const { label, state, summary, via } of rows.slice(Math.max(this.#rows - offset, 0))) {
      const line = `  ${joined(label, state, summary)}`;
      if (via === 'NOTE') this.#once(line, line);
      else tell(line);
    }
    this.#rows = total;
  }

  #once(key: string, line: string): void {
    if (!this.#told.has(key)) tell(line);
    this.#told.add(key);
  }
}
