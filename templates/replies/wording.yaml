# What the desk itself adds to a reply about a meeting. The times follow `offer`, `taken` and `confirm`.

japanese:
  offer: 面談の候補日時は以下のとおりです。ご都合のよいものをお知らせください。
  taken: 申し訳ございません。ご希望の日時は都合がつかなくなりました。以下の日時はいかがでしょうか。
  confirm: それでは、以下の日時でお願いいたします。
  later: 面談の日時につきましては、改めてご連絡いたします。
  unapproved: なお、面談はサービス外連絡申請の承認後となります。

english:
  offer: Here are some times for a meeting. Please tell me which suits you.
  taken: I am sorry, but that time is no longer free. Would one of these suit you?
  confirm: Let us meet at this time.
  later: I will get back to you about a time for the meeting.
  unapproved: The meeting can take place once the platform has approved outside contact.
