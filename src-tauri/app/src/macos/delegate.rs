//! What the notification centre asks and tells the app.

use std::time::Instant;

use block2::DynBlock;
use objc2::rc::Retained;
use objc2::runtime::{NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{AnyThread, DefinedClass, define_class, msg_send};
use objc2_user_notifications::{
    UNNotification, UNNotificationPresentationOptions as Options, UNNotificationResponse,
    UNUserNotificationCenter, UNUserNotificationCenterDelegate,
};

use super::{application, center};

type OnClick = Box<dyn Fn(&str) + Send + Sync>;

define_class!(
    // SAFETY: `NSObject` asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[name = "DeskpokeNotificationDelegate"]
    #[ivars = OnClick]
    struct Delegate;

    // SAFETY: the protocol has no further demands.
    unsafe impl NSObjectProtocol for Delegate {}

    // SAFETY: both methods have the signatures that the protocol declares.
    unsafe impl UNUserNotificationCenterDelegate for Delegate {
        // Without it, nothing shows while our window is in front.
        #[unsafe(method(userNotificationCenter:willPresentNotification:withCompletionHandler:))]
        fn will_present(
            &self,
            _: &UNUserNotificationCenter,
            _: &UNNotification,
            done: &DynBlock<dyn Fn(Options)>,
        ) {
            done.call((Options::Banner | Options::List | Options::Sound,));
        }

        // Our notifications have no buttons and report no dismissal, so a response is a click.
        #[unsafe(method(userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:))]
        fn did_receive(
            &self,
            _: &UNUserNotificationCenter,
            response: &UNNotificationResponse,
            done: &DynBlock<dyn Fn()>,
        ) {
            *application::LAST_CLICK.lock() = Some(Instant::now());
            let request = response.notification().request();
            if request.content().threadIdentifier().to_string() == center::CLICKABLE {
                self.ivars()(&request.identifier().to_string());
            }
            done.call(());
        }
    }
);

/// Call it before the launch has finished, to get the click that started the app.
pub fn install(on_click: impl Fn(&str) + Send + Sync + 'static) {
    let delegate = Delegate::alloc().set_ivars(Box::new(on_click));
    // SAFETY: this is `NSObject`'s `init`, on an object that was just allocated.
    let delegate: Retained<Delegate> = unsafe { msg_send![super(delegate), init] };
    center::with_center(|center| center.setDelegate(Some(ProtocolObject::from_ref(&*delegate))));
    // The centre does not retain it.
    std::mem::forget(delegate);
}
