import { useEffect, useState, type ReactElement } from 'react';
import { Button } from './button';

const FEEDBACK_MS = 1500;

export function CopyButton({ text }: { text: () => string | Promise<string> }): ReactElement {
  const [feedback, setFeedback] = useState<string>();
  useEffect(() => {
    const timer = feedback && setTimeout(() => setFeedback(undefined), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [feedback]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(await text());
      setFeedback('Copied');
    } catch {
      setFeedback('The browser refused');
    }
  }

  return <Button onClick={() => void copy()}>{feedback ?? 'Copy'}</Button>;
}
