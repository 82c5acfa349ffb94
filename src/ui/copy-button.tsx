import { useEffect, useState, type ReactElement, type Ref } from 'react';
import { Button } from './button';
import { copyText } from './clipboard';

const FEEDBACK_MS = 1500;

interface CopyButtonProps {
  text: () => string | Promise<string>;
  label?: string;
  variant?: 'plain' | 'quiet';
  ref?: Ref<HTMLButtonElement>;
}

export function CopyButton({ text, label = 'Copy', ...props }: CopyButtonProps): ReactElement {
  const [feedback, setFeedback] = useState<string>();
  useEffect(() => {
    const timer = feedback && setTimeout(() => setFeedback(undefined), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [feedback]);

  async function copy(): Promise<void> {
    try {
      await copyText(text());
      setFeedback('Copied');
    } catch {
      setFeedback('The browser refused');
    }
  }

  return (
    <Button {...props} onClick={() => void copy()}>
      {feedback ?? label}
    </Button>
  );
}
