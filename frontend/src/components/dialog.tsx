import { Dialog } from "@base-ui/react/dialog";
import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { Fragment, type ReactNode, useRef, useState } from "react";
import { createStore, useStore } from "@/lib/store";
import { Button, IconButton } from "./button";
import { ErrorNotice, Notice } from "./notice";

const shown = createStore<{ content?: ReactNode; turn: number }>({ turn: 0 });

export const showDialog = (content: ReactNode): void => shown.set({ content, turn: shown.get().turn + 1 });
export const closeDialog = (): void => showDialog(undefined);

export function DialogHost(): ReactNode {
  const { content, turn } = useStore(shown);
  return <Fragment key={turn}>{content}</Fragment>;
}

interface ModalProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
  notice?: ReactNode;
  actions?: ReactNode;
  closeLabel?: string;
  onSubmit?: () => void;
  onClose?: () => void;
}

export function Modal(props: ModalProps): ReactNode {
  const { title, description, wide, children, notice, actions, closeLabel = "Cancel", onClose = closeDialog } = props;
  const form = useRef<HTMLFormElement>(null);
  const firstControl = (): HTMLElement | null | undefined =>
    form.current?.querySelector<HTMLElement>("[data-first]") ?? form.current?.querySelector("footer button");
  const [typing, setTyping] = useState<"none" | "unsaved" | "warned">("none");
  const onEscape = (): void => (typing === "unsaved" ? setTyping("warned") : onClose());
  return (
    <Dialog.Root open disablePointerDismissal onOpenChange={onEscape}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 bg-scrim" />
        <Dialog.Popup
          initialFocus={() => firstControl() ?? true}
          className={`fixed inset-x-4 top-[7vh] mx-auto animate-appear overflow-hidden rounded-xl border border-edge bg-panel shadow-float outline-none ${wide ? "max-w-176" : "max-w-120"}`}
        >
          <form
            ref={form}
            noValidate
            autoComplete="off"
            className="flex max-h-[86vh] flex-col"
            onChange={() => setTyping("unsaved")}
            onPaste={() => setTyping("unsaved")}
            onSubmit={(event) => {
              event.preventDefault();
              props.onSubmit?.();
            }}
          >
            <div className="flex items-start gap-4 px-5 pt-4 pb-3">
              <div className="wrap-anywhere min-w-0 flex-1">
                <Dialog.Title className="font-semibold text-base leading-7">{title}</Dialog.Title>
                {description && <Dialog.Description className="text-soft">{description}</Dialog.Description>}
              </div>
              <IconButton icon={X} label="Close" onClick={onClose} />
            </div>
            {children && (
              <div className="relative scroll-py-18 space-y-4 overflow-y-auto px-5 pt-1 pb-4">{children}</div>
            )}
            <footer className="mt-1 space-y-3 border-t bg-sunken px-5 py-3">
              {notice}
              {typing === "warned" && (
                <Notice tone="bad">Your changes are not saved. Press Esc again to discard them.</Notice>
              )}
              <div className="flex justify-end gap-2">
                <Button onClick={onClose}>{closeLabel}</Button>
                {actions}
              </div>
            </footer>
          </form>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface ConfirmProps {
  title: string;
  description: string;
  verb: string;
  action: () => Promise<unknown>;
}

export function Confirm({ title, description, verb, action }: ConfirmProps): ReactNode {
  const run = useMutation({ mutationFn: action, onSuccess: closeDialog });
  return (
    <Modal
      title={title}
      description={description}
      notice={<ErrorNotice error={run.error} />}
      onSubmit={run.mutate}
      actions={
        <Button type="submit" look="danger" busy={run.isPending}>
          {verb}
        </Button>
      }
    />
  );
}
