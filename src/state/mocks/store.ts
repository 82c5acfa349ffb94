import { create } from 'zustand';
import type { MockView } from '../../core/mock/examples';

interface Mocks {
  /** Those that run in this page. */
  served: MockView[];
  /** The capture that a link names, while the user is asked whether to fetch it. */
  offered?: URL | undefined;
  /** The name of the file that is being read. */
  starting?: string | undefined;
}

export const useMocks = create<Mocks>(() => ({ served: [] }));
