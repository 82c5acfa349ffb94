import { cpus } from 'node:os';

/** Prints each figure as it comes, as a row of a Markdown table. A missed target fails nothing. */
export default class FigureReporter {
  onBegin() {
    console.log(
      `${cpus().length} × ${cpus()[0].model}\n\n| Load | Figure | Measured | Target |\n| - | - | - | - |`,
    );
  }

  onTestEnd({ title }, { annotations, errors }) {
    for (const { description } of annotations) console.log(`| ${title} | ${description} |`);
    for (const { message } of errors) console.error(`${title} failed: ${message}`);
  }
}
