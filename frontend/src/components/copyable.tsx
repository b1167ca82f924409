import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./button";
import { toastFailure } from "./toast";

export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : `Copy ${label}`}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true), toastFailure)}
      onBlur={() => setCopied(false)}
    />
  );
}

export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className="flex w-full items-start gap-2 rounded-lg border bg-sunken p-1 pl-3 text-left">
      <code className="code min-w-0 flex-1 py-1">{text}</code>
      <CopyButton label={label} text={text} />
    </div>
  );
}
