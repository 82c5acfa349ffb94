/** Monaco ships no types for this module, which is imported only for its effects. */
declare module 'monaco-editor/languages/features/json/jsonMode';
