import { Toast } from "@base-ui/react/toast";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./button";
import { Message, type Tone, tones } from "./notice";

const manager = Toast.createToastManager<{ tone: Tone }>();

export function toast(tone: Tone, title: string, detail?: string): void {
  const description = detail && <Message text={detail} />;
  manager.add({ title, description, data: { tone }, timeout: detail ? 10_000 : 4000 });
}

export function toastFailure(error: Error): void {
  toast("bad", "That did not work", error.message);
}

function Toasts(): ReactNode {
  return Toast.useToastManager<{ tone: Tone }>().toasts.map((item) => {
    const { icon: Icon, text } = tones[item.data?.tone ?? "neutral"];
    return (
      <Toast.Root
        key={item.id}
        toast={item}
        className="flex animate-appear items-start gap-2.5 rounded-lg border border-edge bg-raised py-2 pr-2 pl-3 shadow-float data-limited:hidden"
      >
        <Icon className={`mt-1.5 ${text}`} />
        <div className="wrap-anywhere min-w-0 flex-1 py-1">
          <Toast.Title className="font-medium" />
          <Toast.Description className="line-clamp-6 text-soft" />
        </div>
        <Toast.Close render={<IconButton icon={X} label="Dismiss" />} aria-hidden={false} />
      </Toast.Root>
    );
  });
}

export function ToastHost(): ReactNode {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className="fixed right-5 bottom-5 flex w-88 flex-col-reverse gap-2 outline-none">
          <Toasts />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}
