import '../ui/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { restoreCapture } from '../state/captures';
import { followEngine } from '../state/follow-engine';
import { followCompanion } from '../state/join-companion';
import { queryClient } from '../state/query-client';
import { followSignIns } from '../state/sign-in';
import { ignoreRepeatedInput } from '../ui/repeated-input';
import { App } from './app';
import { automation } from './automation';
import { followLostChunks } from './lost-chunks';

window.wirelens = automation;
followLostChunks();
ignoreRepeatedInput();
followEngine();
restoreCapture();
followCompanion();
followSignIns();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
