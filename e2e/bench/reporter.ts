import { cpus } from 'node:os';
import { watchStolenTime } from './stolen-time';

/** Prints each figure as it comes, as a row of a Markdown table. A missed target fails nothing. */
export default class FigureReporter {
  onBegin() {
    console.log(
      `${cpus().length} × ${cpus()[0].model}\n\n| Load | Figure | Measured | Target |\n| - | - | - | - |`,
    );
  }

  onTestBegin() {
    this.stolenShare = watchStolenTime();
  }

  onTestEnd({ title }, { annotations, errors }) {
    for (const { type, description } of annotations)
      if (type === 'figure') console.log(`| ${title} | ${description} |`);
    if (this.stolenShare) console.log(`| ${title} | Time stolen by the host | ${this.stolenShare()}% |  |`);
    for (const { message } of errors) console.error(`${title} failed: ${message}`);
  }
}
