/** Call it before any await: a strict browser takes a promise of text during a click or key, and nothing later. */
export async function copyText(text: string | Promise<string>): Promise<void> {
  const blob = Promise.resolve(text).then((whole) => new Blob([whole], { type: 'text/plain' }));
  // The text's own failure says more than the clipboard's.
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })])]);
}
