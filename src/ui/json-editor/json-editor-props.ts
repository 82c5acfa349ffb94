export interface JsonEditorProps {
  value: string;
  /** Without it, the editor is read-only. */
  onChange?: (value: string) => void;
  /** Gives this editor completion, hovers and diagnostics. */
  schema?: unknown;
  /** The accessible name. */
  label: string;
  /** Called on Ctrl+Enter or Cmd+Enter. */
  onSubmit?: () => void;
}
