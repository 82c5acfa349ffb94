import { useEffect, useState, type ReactElement } from 'react';
import { copyText } from '../files-and-clipboard';
import { Button } from './button';
import styles from './copy-button.module.css';

const FEEDBACK_MS = 1500;

/** `track` runs a copy to the clipboard, and `feedback` then says for a moment how it went. */
export function useCopyFeedback(): {
  feedback: string | undefined;
  track: (copy: () => Promise<unknown>) => void;
} {
  const [feedback, setFeedback] = useState<string>();
  useEffect(() => {
    const timer = feedback && setTimeout(() => setFeedback(undefined), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [feedback]);
  return {
    feedback,
    track: (copy) =>
      void copy().then(
        () => setFeedback('Copied'),
        () => setFeedback('Could not copy'),
      ),
  };
}

interface CopyButtonProps {
  text: () => string | Promise<string>;
  label?: string;
  variant?: 'plain' | 'quiet';
}

export function CopyButton({ text, label = 'Copy', variant }: CopyButtonProps): ReactElement {
  const { feedback, track } = useCopyFeedback();
  return (
    <Button variant={variant} onClick={() => track(() => copyText(text()))}>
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
