import { Button as BaseButton } from "@base-ui/react/button";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const looks = {
  primary: "bg-brand text-white shadow-control hover:brightness-95",
  danger: "bg-danger text-white shadow-control hover:brightness-95",
  plain: "border border-edge bg-raised shadow-control hover:bg-sunken",
  quiet: "text-soft hover:bg-wash hover:text-ink",
};

const base =
  "inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium data-disabled:opacity-55";

type ButtonProps = Omit<ComponentProps<typeof BaseButton>, "className"> & {
  look?: keyof typeof looks;
  small?: boolean;
  icon?: LucideIcon;
  busy?: boolean;
};

export const Spinner = (): ReactNode => <LoaderCircle className="size-3.5 animate-spin" />;

export function Button({ look = "plain", small, icon: Icon, busy, children, ...props }: ButtonProps): ReactNode {
  return (
    <BaseButton
      focusableWhenDisabled={busy}
      {...props}
      disabled={busy || props.disabled}
      className={`${base} ${looks[look]} ${small ? "h-7 px-2.5 text-xs" : "h-8 px-3"}`}
    >
      {busy ? <Spinner /> : Icon && <Icon className="size-3.5" />}
      {children}
    </BaseButton>
  );
}

type IconButtonProps = Omit<ComponentProps<"button">, "children"> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, ...props }: IconButtonProps): ReactNode {
  return (
    <button type="button" aria-label={label} title={label} {...props} className={`${base} ${looks.quiet} size-7`}>
      <Icon />
    </button>
  );
}
