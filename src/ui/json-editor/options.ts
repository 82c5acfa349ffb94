import type { editor } from 'monaco-editor/editor';

export const FONT = {
  fontFamily: "'JetBrains Mono Variable', ui-monospace, monospace",
  fontSize: 12,
  lineHeight: 18,
  fontLigatures: false,
} satisfies editor.IEditorOptions;

export const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  ...FONT,
  automaticLayout: true,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  padding: { top: 8, bottom: 8 },
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, useShadows: false, alwaysConsumeMouseWheel: false },
  fixedOverflowWidgets: true,

  // Nothing in the margins but the folding controls.
  lineNumbers: 'off',
  lineDecorationsWidth: 0,
  minimap: { enabled: false },
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  stickyScroll: { enabled: false },
  guides: { indentation: false },
  renderLineHighlight: 'none',
  occurrencesHighlight: 'off',

  // A textarea, unlike EditContext, is a text box to every assistive and testing tool.
  editContext: false,
  tabFocusMode: true,
  contextmenu: false,
  quickSuggestions: { strings: true, other: true },
  wordBasedSuggestions: 'off',
  suggest: { showWords: false },

  // Only quotes close themselves: after an open one, a completion would replace the rest of the line.
  autoClosingBrackets: 'never',
  autoSurround: 'never',
  acceptSuggestionOnCommitCharacter: false,

  // The text comes from servers: it is shown as it is, and leads nowhere.
  links: false,
  unusualLineTerminators: 'off',
  unicodeHighlight: { ambiguousCharacters: false },
};
