// Links in a view. A sandboxed frame cannot open an address itself, so they ask the host to.
// biome-ignore-all lint/a11y/useSemanticElements: an anchor could navigate the frame.

import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { messageOf } from '../base/text.ts';
import { useHost } from './host.ts';
import { openLink } from './requests.ts';

/** Opens an address through the host. Nothing where the host does not offer that. */
export type Follow = ((url: string) => void) | undefined;

/** `refusal` has the address, so that the person can still copy it. */
export function useLinks(): { follow: Follow; refusal: string | undefined } {
  const { offers } = useHost();
  const [refusal, setRefusal] = useState<string>();
  const follow = useMemo(() => {
    const open = (url: string): void => {
      setRefusal(undefined);
      openLink(url).catch((failure: unknown) => setRefusal(`${messageOf(failure)} ${url}`));
    };
    return offers.links ? open : undefined;
  }, [offers.links]);
  return { follow, refusal };
}

interface LinkProps {
  url: string;
  onOpen(): void;
  /** -1 inside something that handles the keys for it. */
  tabIndex?: number;
  children: ComponentChildren;
}

/** It has no `href`, so that no gesture can navigate the frame. */
export function Link({ url, onOpen, tabIndex = 0, children }: LinkProps): VNode {
  return (
    <span
      role="link"
      class="link"
      data-once
      tabIndex={tabIndex}
      title={url}
      onClick={onOpen}
      onKeyDown={({ key }) => key === 'Enter' && onOpen()}
    >
      {children}
    </span>
  );
}
