/** Notes on timing, which hold for either protocol. */
import type { RowIndex } from '../../rows/row-index';
import type { Rule } from '../rule';
import { BUFFERED } from './buffering';
import { FRAMES_AFTER_CANCEL, LateFrames } from './late-frames';
import { CALL_STALLED, Stalls } from './stalls';
import type { TimingContext } from './terms';

export const TIMING_RULES: Rule[] = [BUFFERED, FRAMES_AFTER_CANCEL, CALL_STALLED];

/** The timing checks that are about operations. They read rows, which say what operation each frame belongs to. */
export class TimingChecks {
  readonly stalls: Stalls;
  readonly #lateFrames: LateFrames;

  constructor(context: TimingContext) {
    this.stalls = new Stalls(context);
    this.#lateFrames = new LateFrames(context);
  }

  read(rows: RowIndex, first: number): void {
    for (let row = first; row < rows.length; row++) {
      const rowClass = rows.classOf(row);
      this.stalls.row(rowClass);
      this.#lateFrames.row(row, rows.at(row), rowClass);
    }
  }
}
