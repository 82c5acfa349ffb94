import '../ui/base.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { followCompanion } from '../state/connect';
import { followEngine, queryClient } from '../state/query-client';
import { App } from './app';
import { automation } from './automation';

window.wirelens = automation;
void followEngine();
followCompanion();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
