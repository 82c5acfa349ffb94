import { createJsonModel, demoteAlerts, editor } from './monaco';
import { OPTIONS } from './options';

const DIFF_OPTIONS: editor.IStandaloneDiffEditorConstructionOptions = {
  ...OPTIONS,
  readOnly: true,
  domReadOnly: true,
  renderValidationDecorations: 'off',
  folding: false,
  glyphMargin: false,
  // Room for the + and − that say what the colours say.
  lineDecorationsWidth: 18,
  // Past this, it marks whole stretches instead of single characters.
  maxComputationTime: 2000,
  ignoreTrimWhitespace: false,
  renderSideBySideInlineBreakpoint: 560,
  renderMarginRevertIcon: false,
  renderGutterMenu: false,
  renderOverviewRuler: false,
  hideUnchangedRegions: { enabled: true, contextLineCount: 4, minimumLineCount: 12 },
};

const LABELS: editor.IDiffEditorConstructionOptions = {
  originalAriaLabel: 'Text of A',
  modifiedAriaLabel: 'Text of B',
};

/** One Monaco diff editor, and the two texts in it. */
export class MountedDiff {
  readonly #editor: editor.IStandaloneDiffEditor;
  #shown: editor.IDiffEditorViewModel | undefined;

  constructor(host: HTMLElement) {
    this.#editor = editor.createDiffEditor(host, DIFF_OPTIONS);
    // Monaco takes these from the latest change of options, and not from the first.
    this.#editor.updateOptions(LABELS);
    demoteAlerts();
  }

  show(a: string, b: string): void {
    const last = this.#shown;
    this.#shown = this.#editor.createViewModel({
      original: createJsonModel(a),
      modified: createJsonModel(b),
    });
    this.#editor.setModel(this.#shown);
    release(last);
  }

  goTo(change: 'next' | 'previous'): void {
    this.#editor.goToDiff(change);
  }

  dispose(): void {
    this.#editor.setModel(null);
    this.#editor.dispose();
    release(this.#shown);
  }
}

function release(shown: editor.IDiffEditorViewModel | undefined): void {
  shown?.dispose();
  shown?.model.original.dispose();
  shown?.model.modified.dispose();
}
