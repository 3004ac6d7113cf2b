# Where things are on CrowdWorks. This profile has not been tried on the live site:
# `henshubu replies doctor` shows what each selector finds there.
# To change it, copy it to templates/replies/crowdworks.yaml in your desk.

base_url: https://crowdworks.jp
timezone: Asia/Tokyo              # of the times that the site shows

paths:
  login: /login
  inbox: /messages
  inbox_page: /messages/received?page=    # followed by 2, 3, ...
  message: /messages/                     # followed by a number; it leads to the thread
  threads: [/proposals/, /contracts/]     # each followed by the thread's number

selectors:
  inbox: '#pack-messages-index-page-app'
  row_link: 'a[href*="/messages/"]'
  row: 'li, tr, [class*="_row"], [class*="_item"]'   # the nearest of these around a link

  thread: '#pack-message-thread'
  bubble: 'div[class*="_messageItem_"], div[class*="_message_"]'
  own: '[class*="_messageSent"]'          # on or in a bubble; the sender's name counts as well
  notice: '[class*="_systemMessage"]'     # a bubble that the site itself wrote
  sender: '[class*="_senderName_"]'
  body: '[class*="_messageBody_"]'
  time: time

  box: 'textarea[name="message[body]"], #message_body'
  button: 'button, input[type="submit"]'  # of these, the one whose label is exactly `labels.send`
  never: 'form[action*="/proposal_conditions/"], [formaction*="/proposal_conditions/"]'

  # Where the status of an application for outside contact is read: in the reply form and just before
  # it. Headings, links and whatever holds the messages are left out, since clients write in those.
  status: >-
    form:has(textarea[name="message[body]"]),
    :has(+ form textarea[name="message[body]"])
  challenge: 'input[type="password"], iframe[src*="captcha"], .g-recaptcha, #challenge-form'

labels:
  send: メッセージを投稿する
  status: サービス外連絡申請ステータス
  approved: 承認

mail:
  sender: no-reply@crowdworks.jp
  subject: 【クラウドワークス】            # what a notification's subject holds
