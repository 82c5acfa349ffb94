/** What is copied from a README or a chat often keeps its Markdown fence. Blanking it keeps lines and columns. */
export function withoutCodeFence(text: string): string {
  if (!text.trimStart().startsWith('```')) return text;
  const blank = (fence: string): string => ' '.repeat(fence.length);
  return text
    .replace(/`{3,}(?:json[c5]?|bash|shell|sh|console|powershell|cmd)?/i, blank)
    .replace(/```(?=\s*$)/, blank);
}
