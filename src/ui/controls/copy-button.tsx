import { useEffect, useState, type ReactElement, type Ref } from 'react';
import { copyText } from '../files-and-clipboard';
import { Button } from './button';
import styles from './copy-button.module.css';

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

export function CopyableCode({ text }: { text: string }): ReactElement {
  return (
    <div className={styles.code}>
      <pre>{text}</pre>
      <CopyButton text={() => text} />
    </div>
  );
}
