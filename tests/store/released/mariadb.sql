/*M!999999\- enable the sandbox mode */ 

/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!40101 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `account_verdicts` AS SELECT
 NULL AS `verdict_id`,
 NULL AS `author`,
 NULL AS `verdict`,
 NULL AS `moderator`,
 NULL AS `note`,
 NULL AS `judged_at` */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `accounts` (
  `run_id` bigint(20) NOT NULL,
  `author` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `comments` int(11) NOT NULL,
  `clusters` int(11) NOT NULL,
  `score` int(11) NOT NULL,
  `reasons` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `evidence` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  PRIMARY KEY (`run_id`,`author`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `accounts` VALUES
(3,'flooder',9,2,75,'posted one text 8 times; 8 comments in probable spam; 6 comments within 5 min; across 5 posts','[{\"sign\":\"flood\",\"repeats\":8},{\"sign\":\"in_spam\",\"in_spam\":8},{\"sign\":\"burst\",\"burst\":6,\"minutes\":5},{\"sign\":\"posts\",\"posts\":5}]'),
(4,'flooder',9,2,75,'posted one text 8 times; 8 comments in probable spam; 6 comments within 5 min; across 5 posts','[{\"sign\":\"flood\",\"repeats\":8},{\"sign\":\"in_spam\",\"in_spam\":8},{\"sign\":\"burst\",\"burst\":6,\"minutes\":5},{\"sign\":\"posts\",\"posts\":5}]');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `campaign_counter` (
  `counter_id` int(11) NOT NULL,
  `last_campaign_id` bigint(20) NOT NULL,
  PRIMARY KEY (`counter_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `campaign_counter` VALUES
(1,12);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `campaign_variants` (
  `variant` bigint(20) NOT NULL,
  `campaign_id` bigint(20) NOT NULL,
  PRIMARY KEY (`variant`,`campaign_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `campaign_variants` VALUES
(-9049137277971681762,4),
(-8915643194729976651,7),
(-6162265029814782746,5),
(-2700690580555432790,3),
(-1631175602513196928,11),
(-1496410167323529070,2),
(-241426893752144770,2),
(89316581693542849,9),
(1998834484133751563,10),
(3885851166307523597,7),
(4655155751676640893,8),
(5226110071841568731,6),
(6055379934237171221,6),
(6348012095794095159,8),
(7621816808198732862,12),
(8044352814797381841,1);
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `campaign_verdicts` AS SELECT
 NULL AS `verdict_id`,
 NULL AS `campaign_id`,
 NULL AS `verdict`,
 NULL AS `moderator`,
 NULL AS `note`,
 NULL AS `judged_at` */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `campaigns` (
  `campaign_id` bigint(20) NOT NULL,
  `first_day` date NOT NULL,
  PRIMARY KEY (`campaign_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `campaigns` VALUES
(1,'2026-03-01'),
(2,'2026-03-02'),
(3,'2026-03-02'),
(4,'2026-03-02'),
(5,'2026-03-02'),
(6,'2026-03-02'),
(7,'2026-03-02'),
(8,'2026-03-02'),
(9,'2026-03-02'),
(10,'2026-03-02'),
(11,'2026-03-03'),
(12,'2026-03-03');
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `clustered_comments` AS SELECT
 NULL AS `day`,
 NULL AS `cluster_id`,
 NULL AS `campaign_id`,
 NULL AS `family_id`,
 NULL AS `score`,
 NULL AS `similarity`,
 NULL AS `is_representative`,
 NULL AS `variant`,
 NULL AS `comment_id`,
 NULL AS `author`,
 NULL AS `post`,
 NULL AS `posted_at`,
 NULL AS `text`,
 NULL AS `verdict`,
 NULL AS `verdict_source`,
 NULL AS `verdict_id`,
 NULL AS `run_id`,
 NULL AS `record` */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `clusters` (
  `cluster_id` bigint(20) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  `family_id` bigint(20) NOT NULL,
  `campaign_id` bigint(20) DEFAULT NULL,
  `score` int(11) NOT NULL,
  `size` int(11) NOT NULL,
  `variants` int(11) NOT NULL,
  `authors` int(11) DEFAULT NULL,
  `posts` int(11) DEFAULT NULL,
  `digest` bigint(20) NOT NULL,
  `wording` bigint(20) NOT NULL,
  `contacts` bigint(20) DEFAULT NULL,
  `is_short` tinyint(1) NOT NULL,
  `direct_verdict_id` bigint(20) DEFAULT NULL,
  `verdict_id` bigint(20) DEFAULT NULL,
  `uncovered` int(11) DEFAULT NULL,
  `sample_text` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `keywords` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `reasons` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `evidence` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  PRIMARY KEY (`cluster_id`),
  KEY `ix_clusters_campaign` (`campaign_id`),
  KEY `ix_clusters_family` (`family_id`),
  KEY `ix_clusters_score` (`run_id`,`score`,`size`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `clusters` VALUES
(2000000001,2,2000000001,2,88,3,2,3,3,7420790093348109735,-7567894879059918925,-168138526234544781,0,2,NULL,NULL,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{\"sign\":\"phrases\",\"phrases\":\"欢迎咨询, 正规发票, 代开, 优惠\"},{\"sign\":\"same_contact\",\"kind\":\"qq\",\"value\":\"123450001\",\"carriers\":3},{\"sign\":\"spread\",\"authors\":3,\"posts\":3}]'),
(2000000002,2,2000000002,3,83,2,1,2,2,8227174069257339485,512699389884092923,-453081579758597589,0,9,NULL,NULL,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','征信 放款 小额贷款 daikuan0001 抵押','soliciting phrases: 加微信, 当天放款, 抵押, 贷款; same WeChat id in 2 comments (daikuan_0001); 2 accounts across 2 posts','[{\"sign\":\"phrases\",\"phrases\":\"加微信, 当天放款, 抵押, 贷款\"},{\"sign\":\"same_contact\",\"kind\":\"wechat\",\"value\":\"daikuan_0001\",\"carriers\":2},{\"sign\":\"spread\",\"authors\":2,\"posts\":2}]'),
(2000000003,2,2000000003,4,68,2,1,2,2,-1559300246715976790,-3828490823771168582,NULL,0,6,NULL,NULL,'招聘网络兼职打字员在家就能做工资日结时间自由多劳多得','多劳多得 打字员 兼职 招聘 在家','soliciting phrases: 工资日结, 网络兼职, 在家, 招聘; 2 accounts across 2 posts','[{\"sign\":\"phrases\",\"phrases\":\"工资日结, 网络兼职, 在家, 招聘\"},{\"sign\":\"spread\",\"authors\":2,\"posts\":2}]'),
(2000000004,2,2000000004,5,5,2,1,2,2,-2116611278606941825,9080306528050808498,NULL,0,NULL,NULL,NULL,'Replica watches at factory prices with free shipping to every country','replica watches at factory prices','soliciting phrases: free shipping','[{\"sign\":\"phrases\",\"phrases\":\"free shipping\"}]'),
(2000000005,2,2000000005,6,0,3,2,3,3,-659258310085371774,-5144606809188249225,NULL,0,10,NULL,NULL,'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','alfa bravo charlie delta echo','alike, with no other sign of spam','[{\"sign\":\"nothing\"}]'),
(2000000006,2,2000000005,7,0,3,2,3,3,141742247255730518,-3394302624275817843,NULL,0,11,NULL,NULL,'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two','mike november oscar papa quebec','alike, with no other sign of spam','[{\"sign\":\"nothing\"}]'),
(2000000007,2,2000000007,8,0,2,1,2,2,7388184345288929356,4943657298025445939,NULL,0,3,NULL,NULL,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','alike, with no other sign of spam','[{\"sign\":\"nothing\"}]'),
(2000000008,2,2000000008,9,0,2,1,2,2,8426807036359980233,7770501013428564972,NULL,1,4,NULL,NULL,'好评返现','好评','a short or common phrase','[{\"sign\":\"stock\"}]'),
(2000000009,2,2000000009,10,0,2,1,2,2,-5276985394144903775,6391018281039918092,NULL,0,NULL,NULL,NULL,'春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下','唱着歌 山岗 风吹 河边 落下','alike, with no other sign of spam','[{\"sign\":\"nothing\"}]'),
(3000000001,3,3000000001,2,100,3,2,3,3,5199981260144447021,-7567894879059918925,-168138526234544781,0,NULL,2,0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{\"sign\":\"judged_spam\"},{\"sign\":\"phrases\",\"phrases\":\"欢迎咨询, 正规发票, 代开, 优惠\"},{\"sign\":\"spam_contact\"},{\"sign\":\"same_contact\",\"kind\":\"qq\",\"value\":\"123450001\",\"carriers\":3},{\"sign\":\"spread\",\"authors\":3,\"posts\":3}]'),
(3000000002,3,3000000002,3,100,2,1,2,2,-8147840772845957122,512699389884092923,-453081579758597589,0,NULL,9,0,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','征信 放款 小额贷款 daikuan0001 抵押','matches a text judged spam; soliciting phrases: 加微信, 当天放款, 抵押, 贷款; carries a contact from a text judged spam; same WeChat id in 2 comments (daikuan_0001); 2 accounts across 2 posts','[{\"sign\":\"judged_spam\"},{\"sign\":\"phrases\",\"phrases\":\"加微信, 当天放款, 抵押, 贷款\"},{\"sign\":\"spam_contact\"},{\"sign\":\"same_contact\",\"kind\":\"wechat\",\"value\":\"daikuan_0001\",\"carriers\":2},{\"sign\":\"spread\",\"authors\":2,\"posts\":2}]'),
(3000000003,3,3000000003,6,97,3,2,3,3,5509808654870978658,-5144606809188249225,NULL,0,NULL,10,0,'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','alfa bravo charlie delta echo','matches a text judged spam','[{\"sign\":\"judged_spam\"}]'),
(3000000004,3,3000000003,7,97,3,2,3,3,-8973762021639201005,-3394302624275817843,NULL,0,NULL,11,0,'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two','mike november oscar papa quebec','matches a text judged spam','[{\"sign\":\"judged_spam\"}]'),
(3000000005,3,3000000005,9,82,2,1,2,2,-5900246309077363062,7770501013428564972,NULL,1,NULL,NULL,NULL,'好评返现','好评','matches a text judged spam','[{\"sign\":\"judged_spam\"}]'),
(3000000006,3,3000000006,4,68,2,1,2,2,-6206383687308208031,-3828490823771168582,NULL,0,NULL,NULL,NULL,'招聘网络兼职打字员在家就能做工资日结时间自由多劳多得','多劳多得 打字员 兼职 招聘 在家','soliciting phrases: 工资日结, 网络兼职, 在家, 招聘; 2 accounts across 2 posts','[{\"sign\":\"phrases\",\"phrases\":\"工资日结, 网络兼职, 在家, 招聘\"},{\"sign\":\"spread\",\"authors\":2,\"posts\":2}]'),
(3000000007,3,3000000007,11,63,8,1,1,5,230240646934306002,-2215394125486877995,NULL,0,NULL,NULL,NULL,'快来看看我的主页每天都有惊喜等着你😀','主页 惊喜 每天 看看','8 such comments from one account; across 5 posts; 5 comments within 4 min','[{\"sign\":\"one_account\",\"repeats\":8},{\"sign\":\"posts\",\"posts\":5},{\"sign\":\"burst\",\"burst\":5,\"minutes\":4}]'),
(3000000008,3,3000000008,5,5,2,1,2,2,-4943158321861930612,9080306528050808498,NULL,0,NULL,NULL,NULL,'Replica watches at factory prices with free shipping to every country','replica watches at factory prices','soliciting phrases: free shipping','[{\"sign\":\"phrases\",\"phrases\":\"free shipping\"}]'),
(3000000009,3,3000000009,12,5,2,1,2,2,3848503502723223664,174790653624974146,NULL,0,NULL,NULL,NULL,'出售各类游戏账号装备金币价格全网最低安全可靠秒发货','发货 安全可靠 全网 账号 金币','soliciting phrases: 出售','[{\"sign\":\"phrases\",\"phrases\":\"出售\"}]'),
(3000000010,3,3000000010,8,0,3,1,3,2,8512425899709727728,4943657298025445939,NULL,0,NULL,3,0,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','judged ok','[{\"sign\":\"judged_ok\"}]'),
(3000000011,3,3000000011,10,0,2,1,2,2,-1573416298264488232,6391018281039918092,NULL,0,NULL,NULL,NULL,'春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下','唱着歌 山岗 风吹 河边 落下','alike, with no other sign of spam','[{\"sign\":\"nothing\"}]'),
(4000000001,4,4000000001,2,100,3,2,3,3,5199981260144447021,-7567894879059918925,-168138526234544781,0,NULL,2,0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{\"sign\":\"judged_spam\"},{\"sign\":\"phrases\",\"phrases\":\"欢迎咨询, 正规发票, 代开, 优惠\"},{\"sign\":\"spam_contact\"},{\"sign\":\"same_contact\",\"kind\":\"qq\",\"value\":\"123450001\",\"carriers\":3},{\"sign\":\"spread\",\"authors\":3,\"posts\":3}]'),
(4000000002,4,4000000002,3,100,2,1,2,2,-8147840772845957122,512699389884092923,-453081579758597589,0,NULL,9,0,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','征信 放款 小额贷款 daikuan0001 抵押','matches a text judged spam; soliciting phrases: 加微信, 当天放款, 抵押, 贷款; carries a contact from a text judged spam; same WeChat id in 2 comments (daikuan_0001); 2 accounts across 2 posts','[{\"sign\":\"judged_spam\"},{\"sign\":\"phrases\",\"phrases\":\"加微信, 当天放款, 抵押, 贷款\"},{\"sign\":\"spam_contact\"},{\"sign\":\"same_contact\",\"kind\":\"wechat\",\"value\":\"daikuan_0001\",\"carriers\":2},{\"sign\":\"spread\",\"authors\":2,\"posts\":2}]'),
(4000000003,4,4000000003,6,97,3,2,3,3,5509808654870978658,-5144606809188249225,NULL,0,NULL,10,0,'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','alfa bravo charlie delta echo','matches a text judged spam','[{\"sign\":\"judged_spam\"}]'),
(4000000004,4,4000000003,7,97,3,2,3,3,-8973762021639201005,-3394302624275817843,NULL,0,NULL,11,0,'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two','mike november oscar papa quebec','matches a text judged spam','[{\"sign\":\"judged_spam\"}]'),
(4000000005,4,4000000005,9,82,2,1,2,2,-5900246309077363062,7770501013428564972,NULL,1,NULL,NULL,NULL,'好评返现','好评','matches a text judged spam','[{\"sign\":\"judged_spam\"}]'),
(4000000006,4,4000000006,11,63,8,1,1,5,230240646934306002,-2215394125486877995,NULL,0,NULL,NULL,NULL,'快来看看我的主页每天都有惊喜等着你😀','主页 惊喜 每天 看看','8 such comments from one account; across 5 posts; 5 comments within 4 min','[{\"sign\":\"one_account\",\"repeats\":8},{\"sign\":\"posts\",\"posts\":5},{\"sign\":\"burst\",\"burst\":5,\"minutes\":4}]'),
(4000000007,4,4000000007,8,0,3,1,3,2,8512425899709727728,4943657298025445939,NULL,0,NULL,3,0,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','judged ok','[{\"sign\":\"judged_ok\"}]'),
(5000000001,5,5000000001,2,100,3,2,3,3,8072431494321992312,-7567894879059918925,-168138526234544781,0,NULL,2,0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{\"sign\":\"judged_spam\"},{\"sign\":\"phrases\",\"phrases\":\"欢迎咨询, 正规发票, 代开, 优惠\"},{\"sign\":\"spam_contact\"},{\"sign\":\"same_contact\",\"kind\":\"qq\",\"value\":\"123450001\",\"carriers\":3},{\"sign\":\"spread\",\"authors\":3,\"posts\":3}]'),
(5000000002,5,5000000002,1,99,2,1,2,2,-8459253804929378241,-7444111497992060715,NULL,0,NULL,1,0,'线上真人娱乐城注册就送彩金提款秒到账信誉第一','信誉第一 提款 娱乐城 真人 注册','matches a text judged spam; soliciting phrases: 注册就送, 到账, 娱乐城, 彩金; 2 accounts across 2 posts','[{\"sign\":\"judged_spam\"},{\"sign\":\"phrases\",\"phrases\":\"注册就送, 到账, 娱乐城, 彩金\"},{\"sign\":\"spread\",\"authors\":2,\"posts\":2}]'),
(5000000003,5,5000000003,9,82,2,1,2,2,7612112606189937125,7770501013428564972,NULL,1,NULL,NULL,NULL,'好评返现','好评','matches a text judged spam','[{\"sign\":\"judged_spam\"}]'),
(5000000004,5,5000000004,8,40,3,2,3,2,929635279868782390,4943657298025445939,-1148698595831901766,0,NULL,NULL,NULL,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','judged ok before, but now has a new contact; carries QQ number 123450002; judged ok','[{\"sign\":\"new_contact\"},{\"sign\":\"one_contact\",\"kind\":\"qq\",\"value\":\"123450002\"},{\"sign\":\"judged_ok\"}]'),
(5000000005,5,5000000005,12,5,2,1,2,2,4666753802222832104,174790653624974146,NULL,0,NULL,NULL,NULL,'出售各类游戏账号装备金币价格全网最低安全可靠秒发货','发货 安全可靠 全网 账号 金币','soliciting phrases: 出售','[{\"sign\":\"phrases\",\"phrases\":\"出售\"}]'),
(6000000001,6,6000000001,NULL,100,3,2,3,3,8072431494321992312,-7567894879059918925,-168138526234544781,0,NULL,2,0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','点数 发票 qq 付款 正规','matches a text judged spam; soliciting phrases: 欢迎咨询, 正规发票, 代开, 优惠; carries a contact from a text judged spam; same QQ number in 3 comments (123450001); 3 accounts across 3 posts','[{\"sign\":\"judged_spam\"},{\"sign\":\"phrases\",\"phrases\":\"欢迎咨询, 正规发票, 代开, 优惠\"},{\"sign\":\"spam_contact\"},{\"sign\":\"same_contact\",\"kind\":\"qq\",\"value\":\"123450001\",\"carriers\":3},{\"sign\":\"spread\",\"authors\":3,\"posts\":3}]'),
(6000000002,6,6000000002,NULL,99,2,1,2,2,-8459253804929378241,-7444111497992060715,NULL,0,NULL,1,0,'线上真人娱乐城注册就送彩金提款秒到账信誉第一','信誉第一 提款 娱乐城 真人 注册','matches a text judged spam; soliciting phrases: 注册就送, 到账, 娱乐城, 彩金; 2 accounts across 2 posts','[{\"sign\":\"judged_spam\"},{\"sign\":\"phrases\",\"phrases\":\"注册就送, 到账, 娱乐城, 彩金\"},{\"sign\":\"spread\",\"authors\":2,\"posts\":2}]'),
(6000000003,6,6000000003,NULL,82,2,1,2,2,7612112606189937125,7770501013428564972,NULL,1,NULL,NULL,NULL,'好评返现','好评','matches a text judged spam','[{\"sign\":\"judged_spam\"}]'),
(6000000004,6,6000000004,NULL,40,3,2,3,2,929635279868782390,4943657298025445939,-1148698595831901766,0,NULL,NULL,NULL,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','跑得快 老虎 尾巴 奇怪 两只','judged ok before, but now has a new contact; carries QQ number 123450002; judged ok','[{\"sign\":\"new_contact\"},{\"sign\":\"one_contact\",\"kind\":\"qq\",\"value\":\"123450002\"},{\"sign\":\"judged_ok\"}]');
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `comment_contacts` AS SELECT
 NULL AS `day`,
 NULL AS `kind`,
 NULL AS `value`,
 NULL AS `cluster_id`,
 NULL AS `comment_id`,
 NULL AS `author`,
 NULL AS `post`,
 NULL AS `posted_at`,
 NULL AS `text`,
 NULL AS `verdict`,
 NULL AS `verdict_source`,
 NULL AS `verdict_id`,
 NULL AS `run_id`,
 NULL AS `record` */;
SET character_set_client = @saved_cs_client;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `comment_topics` AS SELECT
 NULL AS `day`,
 NULL AS `comment_id`,
 NULL AS `topic_id`,
 NULL AS `record` */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `comments` (
  `run_id` bigint(20) NOT NULL,
  `record` bigint(20) NOT NULL,
  `cluster_id` bigint(20) DEFAULT NULL,
  `variant` bigint(20) DEFAULT NULL,
  `similarity` double DEFAULT NULL,
  `is_representative` tinyint(1) NOT NULL,
  `set_aside` tinyint(1) NOT NULL,
  `verdict_id` bigint(20) DEFAULT NULL,
  `comment_id` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `author` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `post` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `posted_at` datetime DEFAULT NULL,
  `text` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`run_id`,`record`),
  KEY `ix_comments_author` (`run_id`,`author`),
  KEY `ix_comments_cluster` (`cluster_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `comments` VALUES
(2,1,2000000001,-1496410167323529070,1,1,0,NULL,'c201','seller1','p1','2026-03-02 02:01:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(2,2,2000000001,-1496410167323529070,1,0,0,NULL,'c202','seller2','p2','2026-03-02 02:02:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(2,3,2000000001,-241426893752144770,0.944444,0,0,NULL,'c203','seller3','p3','2026-03-02 02:03:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(2,4,2000000002,-2700690580555432790,1,1,0,NULL,'c208','lender1','p3','2026-03-02 02:08:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
(2,5,2000000002,-2700690580555432790,1,0,0,NULL,'c209','lender2','p4','2026-03-02 02:09:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
(2,6,2000000003,-9049137277971681762,1,1,0,NULL,'c210','recruiter1','p0','2026-03-02 02:10:00','招聘网络兼职打字员在家就能做工资日结时间自由多劳多得'),
(2,7,2000000003,-9049137277971681762,1,0,0,NULL,'c211','recruiter2','p1','2026-03-02 02:11:00','招聘网络兼职打字员在家就能做工资日结时间自由多劳多得'),
(2,8,2000000004,-6162265029814782746,1,1,0,NULL,'c214','watch1','p4','2026-03-02 02:14:00','Replica watches at factory prices with free shipping to every country'),
(2,9,2000000004,-6162265029814782746,1,0,0,NULL,'c215','watch2','p0','2026-03-02 02:15:00','Replica watches at factory prices with free shipping to every country'),
(2,10,2000000005,5226110071841568731,1,1,0,NULL,'c216','drifter0','p1','2026-03-02 02:16:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
(2,11,2000000005,5226110071841568731,1,0,0,NULL,'c217','drifter0b','p2','2026-03-02 02:17:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
(2,12,2000000005,6055379934237171221,0.619048,0,0,NULL,'c218','drifter1','p3','2026-03-02 02:18:00','echo foxtrot golf hotel india juliett kilo lima mike november oscar papa quebec romeo sierra tango'),
(2,13,2000000006,-8915643194729976651,0.578947,0,0,NULL,'c219','drifter2','p4','2026-03-02 02:19:00','india juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray'),
(2,14,2000000006,3885851166307523597,1,1,0,NULL,'c220','drifter3','p0','2026-03-02 02:20:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
(2,15,2000000006,3885851166307523597,1,0,0,NULL,'c221','drifter3b','p1','2026-03-02 02:21:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
(2,16,2000000007,6348012095794095159,1,1,0,NULL,'c204','fan1','p4','2026-03-02 02:04:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(2,17,2000000007,6348012095794095159,1,0,0,NULL,'c205','fan2','p0','2026-03-02 02:05:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(2,18,2000000008,89316581693542849,1,1,0,NULL,'c206','shill1','p1','2026-03-02 02:06:00','好评返现'),
(2,19,2000000008,89316581693542849,1,0,0,NULL,'c207','shill2','p2','2026-03-02 02:07:00','好评返现'),
(2,20,2000000009,1998834484133751563,1,1,0,NULL,'c212','poet1','p2','2026-03-02 02:12:00','春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下'),
(2,21,2000000009,1998834484133751563,1,0,0,NULL,'c213','poet2','p3','2026-03-02 02:13:00','春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下'),
(3,1,3000000001,-1496410167323529070,1,1,0,2,'c301','seller1','p1','2026-03-03 02:01:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(3,2,3000000001,-1496410167323529070,1,0,0,2,'c302','seller2','p2','2026-03-03 02:02:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(3,3,3000000001,-241426893752144770,0.944444,0,0,2,'c303','seller3','p3','2026-03-03 02:03:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(3,4,3000000002,-2700690580555432790,1,1,0,9,'c308','lender1','p3','2026-03-03 02:08:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
(3,5,3000000002,-2700690580555432790,1,0,0,9,'c309','lender2','p4','2026-03-03 02:09:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
(3,6,3000000003,5226110071841568731,1,1,0,10,'c316','drifter0','p1','2026-03-03 02:16:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
(3,7,3000000003,5226110071841568731,1,0,0,10,'c317','drifter0b','p2','2026-03-03 02:17:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
(3,8,3000000003,6055379934237171221,0.619048,0,0,10,'c318','drifter1','p3','2026-03-03 02:18:00','echo foxtrot golf hotel india juliett kilo lima mike november oscar papa quebec romeo sierra tango'),
(3,9,3000000004,-8915643194729976651,0.578947,0,0,11,'c319','drifter2','p4','2026-03-03 02:19:00','india juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray'),
(3,10,3000000004,3885851166307523597,1,1,0,11,'c320','drifter3','p0','2026-03-03 02:20:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
(3,11,3000000004,3885851166307523597,1,0,0,11,'c321','drifter3b','p1','2026-03-03 02:21:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
(3,12,3000000005,89316581693542849,1,1,0,4,'c306','shill1','p1','2026-03-03 02:06:00','好评返现'),
(3,13,3000000005,89316581693542849,1,0,0,NULL,'c307','customer','p2','2026-03-03 02:07:00','好评返现'),
(3,14,3000000006,-9049137277971681762,1,1,0,NULL,'c310','recruiter1','p0','2026-03-03 02:10:00','招聘网络兼职打字员在家就能做工资日结时间自由多劳多得'),
(3,15,3000000006,-9049137277971681762,1,0,0,NULL,'c311','recruiter2','p1','2026-03-03 02:11:00','招聘网络兼职打字员在家就能做工资日结时间自由多劳多得'),
(3,16,3000000007,-1631175602513196928,1,1,0,NULL,'c322','flooder','p2','2026-03-03 02:22:00','快来看看我的主页每天都有惊喜等着你😀'),
(3,17,3000000007,-1631175602513196928,1,0,0,NULL,'c323','flooder','p3','2026-03-03 02:23:00','快来看看我的主页每天都有惊喜等着你😀'),
(3,18,3000000007,-1631175602513196928,1,0,0,NULL,'c324','flooder','p4','2026-03-03 02:24:00','快来看看我的主页每天都有惊喜等着你😀'),
(3,19,3000000007,-1631175602513196928,1,0,0,NULL,'c325','flooder','p0','2026-03-03 02:25:00','快来看看我的主页每天都有惊喜等着你😀'),
(3,20,3000000007,-1631175602513196928,1,0,0,NULL,'c326','flooder','p1','2026-03-03 02:26:00','快来看看我的主页每天都有惊喜等着你😀'),
(3,21,3000000007,-1631175602513196928,1,0,0,NULL,'c327','flooder','p2','2026-03-03 02:27:00','快来看看我的主页每天都有惊喜等着你😀'),
(3,22,3000000007,-1631175602513196928,1,0,0,NULL,'c328','flooder','p3','2026-03-03 02:28:00','快来看看我的主页每天都有惊喜等着你😀'),
(3,23,3000000007,-1631175602513196928,1,0,0,NULL,'c329','flooder','p4','2026-03-03 02:29:00','快来看看我的主页每天都有惊喜等着你😀'),
(3,24,3000000008,-6162265029814782746,1,1,0,NULL,'c314','watch1','p4','2026-03-03 02:14:00','Replica watches at factory prices with free shipping to every country'),
(3,25,3000000008,-6162265029814782746,1,0,0,NULL,'c315','watch2','p0','2026-03-03 02:15:00','Replica watches at factory prices with free shipping to every country'),
(3,26,3000000009,7621816808198732862,1,1,0,NULL,'c331','gamer1','p1','2026-03-03 02:31:00','出售各类游戏账号装备金币价格全网最低安全可靠秒发货'),
(3,27,3000000009,7621816808198732862,1,0,0,NULL,'c332','gamer2','p2','2026-03-03 02:32:00','出售各类游戏账号装备金币价格全网最低安全可靠秒发货'),
(3,28,3000000010,6348012095794095159,1,1,0,3,'c304','fan1','p4','2026-03-03 02:04:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(3,29,3000000010,6348012095794095159,1,0,0,3,'c305','fan2','p0','2026-03-03 02:05:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(3,30,3000000010,6348012095794095159,1,0,0,3,'c330','flooder','p0','2026-03-03 02:30:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(3,31,3000000011,1998834484133751563,1,1,0,NULL,'c312','poet1','p2','2026-03-03 02:12:00','春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下'),
(3,32,3000000011,1998834484133751563,1,0,0,NULL,'c313','poet2','p3','2026-03-03 02:13:00','春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下'),
(4,1,4000000001,-1496410167323529070,1,1,0,2,'c301','seller1','p1','2026-03-03 02:01:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(4,2,4000000001,-1496410167323529070,1,0,0,2,'c302','seller2','p2','2026-03-03 02:02:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(4,3,4000000001,-241426893752144770,0.944444,0,0,2,'c303','seller3','p3','2026-03-03 02:03:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(4,4,4000000002,-2700690580555432790,1,1,0,9,'c308','lender1','p3','2026-03-03 02:08:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
(4,5,4000000002,-2700690580555432790,1,0,0,9,'c309','lender2','p4','2026-03-03 02:09:00','无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001'),
(4,6,4000000003,5226110071841568731,1,1,0,10,'c316','drifter0','p1','2026-03-03 02:16:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
(4,7,4000000003,5226110071841568731,1,0,0,10,'c317','drifter0b','p2','2026-03-03 02:17:00','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa'),
(4,8,4000000003,6055379934237171221,0.619048,0,0,10,'c318','drifter1','p3','2026-03-03 02:18:00','echo foxtrot golf hotel india juliett kilo lima mike november oscar papa quebec romeo sierra tango'),
(4,9,4000000004,-8915643194729976651,0.578947,0,0,11,'c319','drifter2','p4','2026-03-03 02:19:00','india juliett kilo lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray'),
(4,10,4000000004,3885851166307523597,1,1,0,11,'c320','drifter3','p0','2026-03-03 02:20:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
(4,11,4000000004,3885851166307523597,1,0,0,11,'c321','drifter3b','p1','2026-03-03 02:21:00','mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two'),
(4,12,4000000005,89316581693542849,1,1,0,4,'c306','shill1','p1','2026-03-03 02:06:00','好评返现'),
(4,13,4000000005,89316581693542849,1,0,0,NULL,'c307','customer','p2','2026-03-03 02:07:00','好评返现'),
(4,14,4000000006,-1631175602513196928,1,1,0,NULL,'c322','flooder','p2','2026-03-03 02:22:00','快来看看我的主页每天都有惊喜等着你😀'),
(4,15,4000000006,-1631175602513196928,1,0,0,NULL,'c323','flooder','p3','2026-03-03 02:23:00','快来看看我的主页每天都有惊喜等着你😀'),
(4,16,4000000006,-1631175602513196928,1,0,0,NULL,'c324','flooder','p4','2026-03-03 02:24:00','快来看看我的主页每天都有惊喜等着你😀'),
(4,17,4000000006,-1631175602513196928,1,0,0,NULL,'c325','flooder','p0','2026-03-03 02:25:00','快来看看我的主页每天都有惊喜等着你😀'),
(4,18,4000000006,-1631175602513196928,1,0,0,NULL,'c326','flooder','p1','2026-03-03 02:26:00','快来看看我的主页每天都有惊喜等着你😀'),
(4,19,4000000006,-1631175602513196928,1,0,0,NULL,'c327','flooder','p2','2026-03-03 02:27:00','快来看看我的主页每天都有惊喜等着你😀'),
(4,20,4000000006,-1631175602513196928,1,0,0,NULL,'c328','flooder','p3','2026-03-03 02:28:00','快来看看我的主页每天都有惊喜等着你😀'),
(4,21,4000000006,-1631175602513196928,1,0,0,NULL,'c329','flooder','p4','2026-03-03 02:29:00','快来看看我的主页每天都有惊喜等着你😀'),
(4,22,4000000007,6348012095794095159,1,1,0,3,'c304','fan1','p4','2026-03-03 02:04:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(4,23,4000000007,6348012095794095159,1,0,0,3,'c305','fan2','p0','2026-03-03 02:05:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(4,24,4000000007,6348012095794095159,1,0,0,3,'c330','flooder','p0','2026-03-03 02:30:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(5,1,5000000001,-1496410167323529070,1,1,0,2,'c403','seller1','p3','2026-03-04 02:03:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(5,2,5000000001,-1496410167323529070,1,0,0,2,'c404','seller2','p4','2026-03-04 02:04:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(5,3,5000000001,-241426893752144770,0.944444,0,0,2,'c405','seller3','p0','2026-03-04 02:05:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(5,4,5000000002,8044352814797381841,1,1,0,1,'c401','casino1','p1','2026-03-04 02:01:00','线上真人娱乐城注册就送彩金提款秒到账信誉第一'),
(5,5,5000000002,8044352814797381841,1,0,0,1,'c402','casino2','p2','2026-03-04 02:02:00','线上真人娱乐城注册就送彩金提款秒到账信誉第一'),
(5,6,5000000003,89316581693542849,1,1,0,4,'c408','shill1','p3','2026-03-04 02:08:00','好评返现'),
(5,7,5000000003,89316581693542849,1,0,0,NULL,'c409','customer','p4','2026-03-04 02:09:00','好评返现'),
(5,8,5000000004,6348012095794095159,1,1,0,3,'c406','fan1','p1','2026-03-04 02:06:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(5,9,5000000004,6348012095794095159,1,0,0,3,'c407','fan2','p2','2026-03-04 02:07:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(5,10,5000000004,4655155751676640893,0.818182,0,0,NULL,'c412','mimic','p2','2026-03-04 02:12:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪 QQ 123450002'),
(5,11,5000000005,7621816808198732862,1,1,0,NULL,'c410','gamer1','p0','2026-03-04 02:10:00','出售各类游戏账号装备金币价格全网最低安全可靠秒发货'),
(5,12,5000000005,7621816808198732862,1,0,0,NULL,'c411','gamer2','p1','2026-03-04 02:11:00','出售各类游戏账号装备金币价格全网最低安全可靠秒发货'),
(5,13,NULL,-4555415281005329311,NULL,0,0,NULL,'c413','helper','p3','2026-03-04 02:13:00','有问题可以发邮件给 help@example.com 找我'),
(6,1,6000000001,-1496410167323529070,1,1,0,2,'c403','seller1','p3','2026-03-04 02:03:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(6,2,6000000001,-1496410167323529070,1,0,0,2,'c404','seller2','p4','2026-03-04 02:04:00','本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(6,3,6000000001,-241426893752144770,0.944444,0,0,2,'c405','seller3','p0','2026-03-04 02:05:00','你好本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001'),
(6,4,6000000002,8044352814797381841,1,1,0,1,'c401','casino1','p1','2026-03-04 02:01:00','线上真人娱乐城注册就送彩金提款秒到账信誉第一'),
(6,5,6000000002,8044352814797381841,1,0,0,1,'c402','casino2','p2','2026-03-04 02:02:00','线上真人娱乐城注册就送彩金提款秒到账信誉第一'),
(6,6,6000000003,89316581693542849,1,1,0,4,'c408','shill1','p3','2026-03-04 02:08:00','好评返现'),
(6,7,6000000003,89316581693542849,1,0,0,NULL,'c409','customer','p4','2026-03-04 02:09:00','好评返现'),
(6,8,6000000004,6348012095794095159,1,1,0,3,'c406','fan1','p1','2026-03-04 02:06:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(6,9,6000000004,6348012095794095159,1,0,0,3,'c407','fan2','p2','2026-03-04 02:07:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪'),
(6,10,6000000004,4655155751676640893,0.818182,0,0,NULL,'c412','mimic','p2','2026-03-04 02:12:00','两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪 QQ 123450002'),
(6,11,NULL,-4555415281005329311,NULL,0,0,NULL,'c413','helper','p3','2026-03-04 02:13:00','有问题可以发邮件给 help@example.com 找我'),
(7,1,NULL,-1768727715897595350,NULL,0,1,NULL,'c503','bot2','p3','2026-03-05 02:03:00','delta bravo charlie alfa foxtrot echo golf india hotel'),
(7,2,NULL,4452020760559638973,NULL,0,1,NULL,'c511','bot10','p1','2026-03-05 02:11:00','india foxtrot golf echo charlie delta bravo alfa hotel'),
(7,3,NULL,-3669327637167778184,NULL,0,1,NULL,'c518','bot17','p3','2026-03-05 02:18:00','foxtrot hotel delta alfa india charlie bravo golf echo'),
(7,4,NULL,-3937155398780609065,NULL,0,1,NULL,'c521','bot20','p1','2026-03-05 02:21:00','india hotel bravo echo alfa delta charlie golf foxtrot');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `contacts` (
  `run_id` bigint(20) NOT NULL,
  `record` bigint(20) NOT NULL,
  `kind` varchar(16) NOT NULL,
  `value` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `cluster_id` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`run_id`,`record`,`kind`,`value`),
  KEY `ix_contacts_cluster` (`cluster_id`),
  KEY `ix_contacts_value` (`run_id`,`value`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `contacts` VALUES
(5,13,'email','help@example.com',NULL),
(6,11,'email','help@example.com',NULL),
(2,1,'qq','123450001',2000000001),
(2,2,'qq','123450001',2000000001),
(2,3,'qq','123450001',2000000001),
(2,4,'wechat','daikuan_0001',2000000002),
(2,5,'wechat','daikuan_0001',2000000002),
(3,1,'qq','123450001',3000000001),
(3,2,'qq','123450001',3000000001),
(3,3,'qq','123450001',3000000001),
(3,4,'wechat','daikuan_0001',3000000002),
(3,5,'wechat','daikuan_0001',3000000002),
(4,1,'qq','123450001',4000000001),
(4,2,'qq','123450001',4000000001),
(4,3,'qq','123450001',4000000001),
(4,4,'wechat','daikuan_0001',4000000002),
(4,5,'wechat','daikuan_0001',4000000002),
(5,1,'qq','123450001',5000000001),
(5,2,'qq','123450001',5000000001),
(5,3,'qq','123450001',5000000001),
(5,10,'qq','123450002',5000000004),
(6,1,'qq','123450001',6000000001),
(6,2,'qq','123450001',6000000001),
(6,3,'qq','123450001',6000000001),
(6,10,'qq','123450002',6000000004);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `current_runs` (
  `day` date NOT NULL,
  `run_id` bigint(20) NOT NULL,
  PRIMARY KEY (`day`),
  UNIQUE KEY `run_id` (`run_id`),
  CONSTRAINT `current_runs_ibfk_1` FOREIGN KEY (`run_id`) REFERENCES `runs` (`run_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `current_runs` VALUES
('2026-03-02',2),
('2026-03-03',3),
('2026-03-04',5),
('2026-03-05',7);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `current_topic_runs` (
  `day` date NOT NULL,
  `run_id` bigint(20) NOT NULL,
  PRIMARY KEY (`day`),
  UNIQUE KEY `run_id` (`run_id`),
  CONSTRAINT `current_topic_runs_ibfk_1` FOREIGN KEY (`run_id`) REFERENCES `topic_runs` (`run_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `current_topic_runs` VALUES
('2026-03-03',1);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `judged_authors` (
  `verdict_id` bigint(20) NOT NULL,
  `author` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`verdict_id`,`author`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `judged_authors` VALUES
(4,'shill1'),
(4,'shill2');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `judged_clusters` (
  `digest` bigint(20) NOT NULL,
  `verdict_id` bigint(20) NOT NULL,
  PRIMARY KEY (`digest`,`verdict_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `judged_clusters` VALUES
(-5276985394144903775,7),
(-4160507656665401457,1),
(-1559300246715976790,5),
(-1559300246715976790,6),
(-659258310085371774,10),
(141742247255730518,11),
(7388184345288929356,3),
(7420790093348109735,2),
(8227174069257339485,8),
(8227174069257339485,9),
(8426807036359980233,4);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `judged_contacts` (
  `verdict_id` bigint(20) NOT NULL,
  `kind` varchar(16) NOT NULL,
  `value` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`verdict_id`,`kind`,`value`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `judged_contacts` VALUES
(2,'qq','123450001'),
(8,'wechat','daikuan_0001'),
(9,'wechat','daikuan_0001');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `judged_texts` (
  `verdict_id` bigint(20) NOT NULL,
  `day` date NOT NULL,
  `is_short` tinyint(1) NOT NULL,
  `text` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `settings` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`verdict_id`),
  CONSTRAINT `judged_texts_ibfk_1` FOREIGN KEY (`verdict_id`) REFERENCES `verdicts` (`verdict_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `judged_texts` VALUES
(1,'2026-03-01',0,'线上真人娱乐城注册就送彩金提款秒到账信誉第一','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(2,'2026-03-02',0,'本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(3,'2026-03-02',0,'两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(4,'2026-03-02',1,'好评返现','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(5,'2026-03-02',0,'招聘网络兼职打字员在家就能做工资日结时间自由多劳多得','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(6,'2026-03-02',0,'招聘网络兼职打字员在家就能做工资日结时间自由多劳多得','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(7,'2026-03-02',0,'春天的风吹过山岗我们在河边唱着歌等太阳慢慢落下','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(8,'2026-03-02',0,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(9,'2026-03-02',0,'无抵押小额贷款当天放款不看征信手续简单额度高 加微信 daikuan_0001','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(10,'2026-03-02',0,'alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}'),
(11,'2026-03-02',0,'mike november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu one two','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10}');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `microclust_version` (
  `version_num` varchar(32) NOT NULL,
  PRIMARY KEY (`version_num`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `microclust_version` VALUES
('0001');
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `moderation_queue` AS SELECT
 NULL AS `day`,
 NULL AS `cluster_id`,
 NULL AS `campaign_id`,
 NULL AS `family_id`,
 NULL AS `score`,
 NULL AS `reasons`,
 NULL AS `verdict`,
 NULL AS `verdict_source`,
 NULL AS `verdict_id`,
 NULL AS `uncovered`,
 NULL AS `size`,
 NULL AS `variants`,
 NULL AS `authors`,
 NULL AS `posts`,
 NULL AS `sample_text`,
 NULL AS `keywords`,
 NULL AS `evidence`,
 NULL AS `run_id` */;
SET character_set_client = @saved_cs_client;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `rejected_rows` AS SELECT
 NULL AS `day`,
 NULL AS `run_id`,
 NULL AS `number`,
 NULL AS `place`,
 NULL AS `reason`,
 NULL AS `excerpt` */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `rejects` (
  `run_id` bigint(20) NOT NULL,
  `number` bigint(20) NOT NULL,
  `place` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `reason` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `excerpt` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  PRIMARY KEY (`run_id`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `rejects` VALUES
(5,1,'line 17','The row should have 5 cells and has 7','c499,a,p1,2026-03-04 11:00:00,too,many,fields'),
(6,1,'line 17','The row should have 5 cells and has 7','c499,a,p1,2026-03-04 11:00:00,too,many,fields');
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `run_clusters` AS SELECT
 NULL AS `day`,
 NULL AS `cluster_id`,
 NULL AS `campaign_id`,
 NULL AS `family_id`,
 NULL AS `score`,
 NULL AS `reasons`,
 NULL AS `verdict`,
 NULL AS `verdict_source`,
 NULL AS `verdict_id`,
 NULL AS `uncovered`,
 NULL AS `size`,
 NULL AS `variants`,
 NULL AS `authors`,
 NULL AS `posts`,
 NULL AS `sample_text`,
 NULL AS `keywords`,
 NULL AS `evidence`,
 NULL AS `run_id` */;
SET character_set_client = @saved_cs_client;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `run_comments` AS SELECT
 NULL AS `day`,
 NULL AS `cluster_id`,
 NULL AS `campaign_id`,
 NULL AS `family_id`,
 NULL AS `score`,
 NULL AS `similarity`,
 NULL AS `is_representative`,
 NULL AS `variant`,
 NULL AS `comment_id`,
 NULL AS `author`,
 NULL AS `post`,
 NULL AS `posted_at`,
 NULL AS `text`,
 NULL AS `verdict`,
 NULL AS `verdict_source`,
 NULL AS `verdict_id`,
 NULL AS `run_id`,
 NULL AS `record` */;
SET character_set_client = @saved_cs_client;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `run_summary` AS SELECT
 NULL AS `run_id`,
 NULL AS `day`,
 NULL AS `status`,
 NULL AS `dump`,
 NULL AS `settings`,
 NULL AS `version`,
 NULL AS `loaded_at`,
 NULL AS `published_at`,
 NULL AS `clusters`,
 NULL AS `flagged`,
 NULL AS `bad_bytes`,
 NULL AS `records`,
 NULL AS `clustered`,
 NULL AS `alone`,
 NULL AS `set_aside`,
 NULL AS `blank`,
 NULL AS `repeated`,
 NULL AS `rejected` */;
SET character_set_client = @saved_cs_client;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `run_timings` AS SELECT
 NULL AS `day`,
 NULL AS `run_id`,
 NULL AS `step`,
 NULL AS `stage`,
 NULL AS `machine`,
 NULL AS `seconds`,
 NULL AS `cpu_seconds`,
 NULL AS `transfer_seconds`,
 NULL AS `note` */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `runs` (
  `run_id` bigint(20) NOT NULL AUTO_INCREMENT,
  `run_key` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `day` date NOT NULL,
  `dump` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `settings` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `version` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `loaded_at` datetime NOT NULL DEFAULT utc_timestamp(),
  `published_at` datetime DEFAULT NULL,
  `verdicts_seen` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `clusters` bigint(20) NOT NULL,
  `flagged` bigint(20) NOT NULL,
  `bad_bytes` bigint(20) NOT NULL,
  `records` bigint(20) NOT NULL,
  `clustered` bigint(20) NOT NULL,
  `alone` bigint(20) NOT NULL,
  `set_aside` bigint(20) NOT NULL,
  `blank` bigint(20) NOT NULL,
  `repeated` bigint(20) NOT NULL,
  `rejected` bigint(20) NOT NULL,
  PRIMARY KEY (`run_id`),
  UNIQUE KEY `run_key` (`run_key`)
) ENGINE=InnoDB AUTO_INCREMENT=9 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `runs` VALUES
(2,'f2f17cd7e30069d41bf7373202fa7c6d','2026-03-02','/tmp/dumps/day2.csv','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10,\"split_size\":100000,\"grouping\":\"tight\",\"merge\":\"exact\",\"min_size\":2,\"encoding\":null,\"text_column\":null,\"id_column\":null,\"author_column\":null,\"post_column\":null,\"time_column\":null,\"timezone\":\"Asia/Shanghai\",\"day\":\"2026-03-02\",\"phrases\":[],\"ignore_phrases\":[],\"allow_texts\":[],\"allow_authors\":[],\"allow_domains\":[],\"publish\":true}','0.1.0','2027-01-07 10:37:06','2027-01-07 10:37:06','2fbc593564db792e',9,3,0,23,21,2,0,0,0,0),
(3,'e16071fac2188f884f99cfce78640ded','2026-03-03','/tmp/dumps/day3.csv','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10,\"split_size\":100000,\"grouping\":\"tight\",\"merge\":\"exact\",\"min_size\":2,\"encoding\":null,\"text_column\":null,\"id_column\":null,\"author_column\":null,\"post_column\":null,\"time_column\":null,\"timezone\":\"Asia/Shanghai\",\"day\":\"2026-03-03\",\"phrases\":[],\"ignore_phrases\":[],\"allow_texts\":[],\"allow_authors\":[],\"allow_domains\":[],\"publish\":true}','0.1.0','2027-01-07 10:37:08','2027-01-07 10:37:09','74d1984dcb50d29f',11,7,0,34,32,2,0,0,0,0),
(4,'5f9b8cccf293c8dba5eaa52a902f253d','2026-03-03','/tmp/dumps/day3.csv','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10,\"split_size\":100000,\"grouping\":\"tight\",\"merge\":\"exact\",\"min_size\":3,\"encoding\":null,\"text_column\":null,\"id_column\":null,\"author_column\":null,\"post_column\":null,\"time_column\":null,\"timezone\":\"Asia/Shanghai\",\"day\":\"2026-03-03\",\"phrases\":[],\"ignore_phrases\":[],\"allow_texts\":[],\"allow_authors\":[],\"allow_domains\":[],\"publish\":true}','0.1.0','2027-01-07 10:37:09','2027-01-07 10:37:09','74d1984dcb50d29f',7,6,0,34,24,10,0,0,0,0),
(5,'001daa95795b8388b871bd9c67b93f1d','2026-03-04','/tmp/dumps/day4.csv','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10,\"split_size\":100000,\"grouping\":\"tight\",\"merge\":\"exact\",\"min_size\":2,\"encoding\":null,\"text_column\":null,\"id_column\":null,\"author_column\":null,\"post_column\":null,\"time_column\":null,\"timezone\":\"Asia/Shanghai\",\"day\":\"2026-03-04\",\"phrases\":[],\"ignore_phrases\":[],\"allow_texts\":[],\"allow_authors\":[],\"allow_domains\":[],\"publish\":true}','0.1.0','2027-01-07 10:37:10','2027-01-07 10:37:10','74d1984dcb50d29f',5,3,0,16,12,3,0,0,0,1),
(6,'b2a8d23f756e7063b75c0acd03ff7b8e','2026-03-04','/tmp/dumps/day4.csv','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10,\"split_size\":100000,\"grouping\":\"tight\",\"merge\":\"exact\",\"min_size\":3,\"encoding\":null,\"text_column\":null,\"id_column\":null,\"author_column\":null,\"post_column\":null,\"time_column\":null,\"timezone\":\"Asia/Shanghai\",\"day\":\"2026-03-04\",\"phrases\":[],\"ignore_phrases\":[],\"allow_texts\":[],\"allow_authors\":[],\"allow_domains\":[],\"publish\":false}','0.1.0','2027-01-07 10:37:10',NULL,'74d1984dcb50d29f',4,3,0,16,10,5,0,0,0,1),
(7,'de3364ebdd156d36b70c7f54b0a175d7','2026-03-05','/tmp/dumps/day5.csv','{\"stop_words\":[],\"user_words\":[],\"threshold\":0.5,\"measure\":\"both\",\"min_length\":10,\"split_size\":100000,\"grouping\":\"tight\",\"merge\":\"exact\",\"min_size\":2,\"encoding\":null,\"text_column\":null,\"id_column\":null,\"author_column\":null,\"post_column\":null,\"time_column\":null,\"timezone\":\"Asia/Shanghai\",\"day\":\"2026-03-05\",\"phrases\":[],\"ignore_phrases\":[],\"allow_texts\":[],\"allow_authors\":[],\"allow_domains\":[],\"publish\":true}','0.1.0','2027-01-07 10:37:11','2027-01-07 10:37:11','74d1984dcb50d29f',0,0,0,24,0,20,4,0,0,0);
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `set_aside_comments` AS SELECT
 NULL AS `day`,
 NULL AS `comment_id`,
 NULL AS `author`,
 NULL AS `post`,
 NULL AS `posted_at`,
 NULL AS `text`,
 NULL AS `verdict`,
 NULL AS `verdict_source`,
 NULL AS `verdict_id`,
 NULL AS `run_id`,
 NULL AS `record` */;
SET character_set_client = @saved_cs_client;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `stored_comments` AS SELECT
 NULL AS `day`,
 NULL AS `cluster_id`,
 NULL AS `campaign_id`,
 NULL AS `family_id`,
 NULL AS `score`,
 NULL AS `similarity`,
 NULL AS `is_representative`,
 NULL AS `comment_id`,
 NULL AS `author`,
 NULL AS `post`,
 NULL AS `posted_at`,
 NULL AS `text`,
 NULL AS `verdict`,
 NULL AS `verdict_source`,
 NULL AS `verdict_id`,
 NULL AS `run_id`,
 NULL AS `record` */;
SET character_set_client = @saved_cs_client;
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `suspect_accounts` AS SELECT
 NULL AS `day`,
 NULL AS `author`,
 NULL AS `comments`,
 NULL AS `clusters`,
 NULL AS `score`,
 NULL AS `reasons`,
 NULL AS `evidence`,
 NULL AS `verdict`,
 NULL AS `run_id` */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `timings` (
  `run_id` bigint(20) NOT NULL,
  `step` int(11) NOT NULL,
  `stage` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `machine` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `seconds` double NOT NULL,
  `cpu_seconds` double NOT NULL,
  `transfer_seconds` double NOT NULL,
  `note` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  PRIMARY KEY (`run_id`,`step`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `timings` VALUES
(2,1,'split','vm',0.023096040999917022,0.02229013400000035,0,NULL),
(2,2,'prepare','vm',0.10051188600027672,0.053952444999998406,0,NULL),
(2,3,'exchange','vm',0.0011467069998616353,0.0011439800000001554,0,NULL),
(2,4,'link','vm',0.012440165000043635,0.010566226999999984,0,NULL),
(2,5,'merge','vm',0.3779341720000957,0.1769873069999992,0,NULL),
(3,1,'split','vm',0.036137490999863076,0.01811209199999908,0,NULL),
(3,2,'prepare','vm',0.18190624999988358,0.07443248199999886,0,NULL),
(3,3,'exchange','vm',0.004955836000135605,0.0014032260000007568,0,NULL),
(3,4,'link','vm',0.05291267099983088,0.015305921999999583,0,NULL),
(3,5,'merge','vm',0.49364817300011055,0.2142754490000005,0,NULL),
(4,1,'split','vm',0.03647450300013588,0.018036320000000217,0,NULL),
(4,2,'prepare','vm',0.19876769099982994,0.07596747799999903,0,NULL),
(4,3,'exchange','vm',0.0014888969999447,0.0014890370000006925,0,NULL),
(4,4,'link','vm',0.049085006000041176,0.014463094999999981,0,NULL),
(4,5,'merge','vm',0.30800547999979244,0.16510873700000062,0,NULL),
(5,1,'split','vm',0.04264857899988783,0.024394369000001248,0,NULL),
(5,2,'prepare','vm',0.1596736649999002,0.0824278120000006,0,NULL),
(5,3,'exchange','vm',0.0036041759999534406,0.001377951000000266,0,NULL),
(5,4,'link','vm',0.04126256400013517,0.013023642999998586,0,NULL),
(5,5,'merge','vm',0.2535814300003949,0.17300017400000023,0,NULL),
(6,1,'split','vm',0.026430310999785434,0.01856846399999945,0,NULL),
(6,2,'prepare','vm',0.11100249299988718,0.06567035299999979,0,NULL),
(6,3,'exchange','vm',0.0011346440001034352,0.0010587029999999942,0,NULL),
(6,4,'link','vm',0.03647690700017847,0.013187386999998552,0,NULL),
(6,5,'merge','vm',0.35811928300017826,0.17896617700000128,0,NULL),
(7,1,'split','vm',0.037048958000013954,0.02171182800000082,0,NULL),
(7,2,'prepare','vm',0.03971175200013022,0.025295187999999413,0,NULL),
(7,3,'exchange','vm',0.0013420620002762007,0.001341712000000328,0,NULL),
(7,4,'link','vm',0.0381843929999377,0.013641578999999737,0,NULL),
(7,5,'merge','vm',0.21312168899976314,0.16107134599999995,0,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `topic_comments` (
  `run_id` bigint(20) NOT NULL,
  `comment_id` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `record` bigint(20) NOT NULL,
  `topic_id` bigint(20) NOT NULL,
  PRIMARY KEY (`run_id`,`comment_id`,`record`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `topic_comments` VALUES
(1,'c301',1,1000000001),
(1,'c302',2,1000000001),
(1,'c303',3,1000000001),
(1,'c304',4,1000000001),
(1,'c305',5,1000000001),
(1,'c306',6,1000000003),
(1,'c307',7,1000000003),
(1,'c308',8,1000000001),
(1,'c309',9,1000000001),
(1,'c310',10,1000000001),
(1,'c311',11,1000000001),
(1,'c312',12,1000000001),
(1,'c313',13,1000000001),
(1,'c314',14,1000000001),
(1,'c315',15,1000000001),
(1,'c316',16,1000000002),
(1,'c317',17,1000000002),
(1,'c318',18,1000000002),
(1,'c319',19,1000000002),
(1,'c320',20,1000000002),
(1,'c321',21,1000000002),
(1,'c322',22,1000000001),
(1,'c323',23,1000000001),
(1,'c324',24,1000000001),
(1,'c325',25,1000000001),
(1,'c326',26,1000000001),
(1,'c327',27,1000000001),
(1,'c328',28,1000000001),
(1,'c329',29,1000000001),
(1,'c330',30,1000000001),
(1,'c331',31,1000000001),
(1,'c332',32,1000000001),
(1,'c333',33,1000000001),
(1,'c334',34,1000000001);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `topic_runs` (
  `run_id` bigint(20) NOT NULL AUTO_INCREMENT,
  `run_key` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `day` date NOT NULL,
  `dump` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `settings` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `loaded_at` datetime NOT NULL DEFAULT utc_timestamp(),
  `comments` bigint(20) NOT NULL,
  `rounds` int(11) NOT NULL,
  `converged` tinyint(1) NOT NULL,
  PRIMARY KEY (`run_id`),
  UNIQUE KEY `run_key` (`run_key`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `topic_runs` VALUES
(1,'ce2c7d83cd65fdcb728424c07759d06e','2026-03-03','/tmp/dumps/day3.csv','{\"stop_words\":[],\"user_words\":[],\"split_size\":100000,\"encoding\":null,\"text_column\":null,\"id_column\":null,\"author_column\":null,\"post_column\":null,\"time_column\":null,\"timezone\":\"Asia/Shanghai\",\"day\":\"2026-03-03\",\"k\":3,\"seed\":0,\"min_words\":3,\"t1\":0.8817948555894177,\"t2\":0.839804624370874,\"t3\":0.9966756813212279,\"t4\":0.9492149345916455,\"weighted\":true,\"max_rounds\":20,\"tolerance\":0.0003}','2027-01-07 10:37:11',34,2,1);
SET @saved_cs_client     = @@character_set_client;
SET character_set_client = utf8mb4;
/*!50001 CREATE VIEW `topic_summary` AS SELECT
 NULL AS `day`,
 NULL AS `topic_id`,
 NULL AS `size`,
 NULL AS `variants`,
 NULL AS `keywords`,
 NULL AS `sample_text`,
 NULL AS `samples`,
 NULL AS `flagged`,
 NULL AS `spam_share`,
 NULL AS `run_id` */;
SET character_set_client = @saved_cs_client;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `topics` (
  `topic_id` bigint(20) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  `size` int(11) NOT NULL,
  `variants` int(11) NOT NULL,
  `keywords` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `sample_text` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `samples` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  PRIMARY KEY (`topic_id`),
  KEY `ix_topics_run` (`run_id`)
) ENGINE=InnoDB DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `topics` VALUES
(1000000001,1,26,11,'各类 country every factory free prices replica shipping watches 一只','出售各类游戏账号装备金币价格全网最低安全可靠秒发货','[\"出售各类游戏账号装备金币价格全网最低安全可靠秒发货\", \"本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001\", \"今天的比赛真精彩守门员扑出了两个点球\", \"两只老虎跑得快一只没有眼睛一只没有尾巴真奇怪\", \"快来看看我的主页每天都有惊喜等着你😀\"]'),
(1000000002,1,6,4,'alfa bravo charlie delta echo foxtrot golf hotel india juliett','alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa','[\"alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar papa\"]'),
(1000000003,1,2,1,'好评 现 返','好评返现','[\"好评返现\"]');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `verdicts` (
  `verdict_id` bigint(20) NOT NULL AUTO_INCREMENT,
  `campaign_id` bigint(20) DEFAULT NULL,
  `cluster_id` bigint(20) DEFAULT NULL,
  `author` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `verdict` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
  `moderator` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `note` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `judged_at` datetime NOT NULL DEFAULT utc_timestamp(),
  `undone_at` datetime DEFAULT NULL,
  `undone_by` varchar(512) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin DEFAULT NULL,
  `sealed` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`verdict_id`),
  KEY `ix_verdicts_author` (`author`),
  KEY `ix_verdicts_campaign` (`campaign_id`),
  KEY `ix_verdicts_sealed` (`sealed`),
  CONSTRAINT `verdicts_ibfk_1` FOREIGN KEY (`campaign_id`) REFERENCES `campaigns` (`campaign_id`),
  CONSTRAINT `spam_ok_or_none` CHECK (`verdict` in ('spam','ok','none')),
  CONSTRAINT `campaign_or_author` CHECK (`campaign_id` is null <> (`author` is null))
) ENGINE=InnoDB AUTO_INCREMENT=14 DEFAULT CHARSET=latin1 COLLATE=latin1_swedish_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

INSERT INTO `verdicts` VALUES
(1,1,1000000001,NULL,'spam','moderator1','on a pruned day','2027-01-07 10:37:06',NULL,NULL,1),
(2,2,2000000001,NULL,'spam','moderator1','spam','2027-01-07 10:37:06',NULL,NULL,1),
(3,8,2000000007,NULL,'ok','moderator1','ok','2027-01-07 10:37:07',NULL,NULL,1),
(4,9,2000000008,NULL,'spam','moderator1','short text','2027-01-07 10:37:07',NULL,NULL,1),
(5,4,2000000003,NULL,'spam','moderator1','withdrawn','2027-01-07 10:37:07',NULL,NULL,1),
(6,4,2000000003,NULL,'none','moderator1','none','2027-01-07 10:37:07',NULL,NULL,1),
(7,10,2000000009,NULL,'spam','moderator1','undone','2027-01-07 10:37:07','2027-01-07 10:37:07','moderator2',1),
(8,3,2000000002,NULL,'ok','moderator1','superseded','2027-01-07 10:37:07',NULL,NULL,1),
(9,3,2000000002,NULL,'spam','moderator1','supersedes','2027-01-07 10:37:07',NULL,NULL,1),
(10,6,2000000005,NULL,'spam','moderator1','family','2027-01-07 10:37:07',NULL,NULL,1),
(11,7,2000000006,NULL,'spam','moderator1','family','2027-01-07 10:37:07',NULL,NULL,1),
(12,NULL,NULL,'flooder','spam','moderator2','account','2027-01-07 10:37:09',NULL,NULL,1),
(13,12,NULL,NULL,'spam','moderator2','by SQL','2027-01-07 10:37:11',NULL,NULL,0);
/*!50001 DROP VIEW IF EXISTS `account_verdicts`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `account_verdicts` AS select `verdicts`.`verdict_id` AS `verdict_id`,`verdicts`.`author` AS `author`,`verdicts`.`verdict` AS `verdict`,`verdicts`.`moderator` AS `moderator`,`verdicts`.`note` AS `note`,`verdicts`.`judged_at` AS `judged_at` from `verdicts` where `verdicts`.`author` is not null and coalesce(`verdicts`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`author` = `verdicts`.`author` and `later`.`verdict_id` > `verdicts`.`verdict_id` and `later`.`undone_at` is null limit 1),0) = 1 */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `campaign_verdicts`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `campaign_verdicts` AS select `verdicts`.`verdict_id` AS `verdict_id`,`verdicts`.`campaign_id` AS `campaign_id`,`verdicts`.`verdict` AS `verdict`,`verdicts`.`moderator` AS `moderator`,`verdicts`.`note` AS `note`,`verdicts`.`judged_at` AS `judged_at` from `verdicts` where `verdicts`.`campaign_id` is not null and coalesce(`verdicts`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `verdicts`.`campaign_id` and `later`.`verdict_id` > `verdicts`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `verdicts`.`verdict` limit 1),0) = 1 */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `clustered_comments`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `clustered_comments` AS select `current_runs`.`day` AS `day`,`clusters`.`cluster_id` AS `cluster_id`,`clusters`.`campaign_id` AS `campaign_id`,`clusters`.`family_id` AS `family_id`,`clusters`.`score` AS `score`,`comments`.`similarity` AS `similarity`,`comments`.`is_representative` AS `is_representative`,`comments`.`variant` AS `variant`,`comments`.`comment_id` AS `comment_id`,`comments`.`author` AS `author`,`comments`.`post` AS `post`,`comments`.`posted_at` AS `posted_at`,`comments`.`text` AS `text`,case when `account`.`verdict` <> 'none' then `account`.`verdict` when `pending`.`verdict` <> 'none' then `pending`.`verdict` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict` end AS `verdict`,case when `account`.`verdict` <> 'none' then 'account' when `pending`.`verdict` <> 'none' then 'direct' when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then 'direct' when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then 'inherited' end AS `verdict_source`,case when `account`.`verdict` <> 'none' then `account`.`verdict_id` when `pending`.`verdict` <> 'none' then `pending`.`verdict_id` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict_id` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict_id` end AS `verdict_id`,`current_runs`.`run_id` AS `run_id`,`comments`.`record` AS `record` from ((((((`current_runs` join `clusters` on(`clusters`.`run_id` = `current_runs`.`run_id`)) left join `verdicts` `pending` on(`pending`.`campaign_id` = `clusters`.`campaign_id` and `pending`.`sealed` = 0 and coalesce(`pending`.`verdict_id` = (select max(`verdicts`.`verdict_id`) AS `max_1` from `verdicts` where `verdicts`.`campaign_id` = `clusters`.`campaign_id` and coalesce(`verdicts`.`sealed` = 0 and exists(select 1 from `clusters` `seen` where `seen`.`cluster_id` = coalesce((select `own`.`cluster_id` from `clusters` `own` where `own`.`campaign_id` = `verdicts`.`campaign_id` and `own`.`cluster_id` = `verdicts`.`cluster_id`),(select `own`.`cluster_id` from (`clusters` `own` left join `current_runs` on(`current_runs`.`run_id` = `own`.`run_id`)) where `own`.`campaign_id` = `verdicts`.`campaign_id` order by `current_runs`.`day` is null,`current_runs`.`day` desc,`own`.`run_id` desc limit 1)) and (`clusters`.`digest` = `seen`.`digest` or `clusters`.`wording` = `seen`.`wording` and (`verdicts`.`verdict` = 'none' or `verdicts`.`verdict` = 'spam' and `seen`.`is_short` = 0 or `verdicts`.`verdict` = 'ok' and (`clusters`.`contacts` is null or `clusters`.`contacts` = `seen`.`contacts`))) limit 1),0) = 1 and `verdicts`.`campaign_id` is not null and coalesce(`verdicts`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `verdicts`.`campaign_id` and `later`.`verdict_id` > `verdicts`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `verdicts`.`verdict` limit 1),0) = 1),0) = 1)) left join `verdicts` `direct` on(`direct`.`verdict_id` = `clusters`.`direct_verdict_id` and `direct`.`campaign_id` is not null and coalesce(`direct`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `direct`.`campaign_id` and `later`.`verdict_id` > `direct`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `direct`.`verdict` limit 1),0) = 1)) join `comments` on(`comments`.`cluster_id` = `clusters`.`cluster_id` and `comments`.`run_id` = `current_runs`.`run_id`)) left join `verdicts` `inherited` on(`inherited`.`verdict_id` = `comments`.`verdict_id` and `inherited`.`campaign_id` is not null and coalesce(`inherited`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `inherited`.`campaign_id` and `later`.`verdict_id` > `inherited`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `inherited`.`verdict` limit 1),0) = 1)) left join `verdicts` `account` on(`account`.`author` = `comments`.`author` and `account`.`author` is not null and coalesce(`account`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`author` = `account`.`author` and `later`.`verdict_id` > `account`.`verdict_id` and `later`.`undone_at` is null limit 1),0) = 1)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `comment_contacts`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `comment_contacts` AS select `current_runs`.`day` AS `day`,`contacts`.`kind` AS `kind`,`contacts`.`value` AS `value`,`contacts`.`cluster_id` AS `cluster_id`,`comments`.`comment_id` AS `comment_id`,`comments`.`author` AS `author`,`comments`.`post` AS `post`,`comments`.`posted_at` AS `posted_at`,`comments`.`text` AS `text`,case when `account`.`verdict` <> 'none' then `account`.`verdict` when `pending`.`verdict` <> 'none' then `pending`.`verdict` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict` end AS `verdict`,case when `account`.`verdict` <> 'none' then 'account' when `pending`.`verdict` <> 'none' then 'direct' when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then 'direct' when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then 'inherited' end AS `verdict_source`,case when `account`.`verdict` <> 'none' then `account`.`verdict_id` when `pending`.`verdict` <> 'none' then `pending`.`verdict_id` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict_id` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict_id` end AS `verdict_id`,`current_runs`.`run_id` AS `run_id`,`comments`.`record` AS `record` from (((((((`current_runs` join `contacts` on(`contacts`.`run_id` = `current_runs`.`run_id`)) join `comments` on(`comments`.`run_id` = `contacts`.`run_id` and `comments`.`record` = `contacts`.`record`)) left join `clusters` on(`comments`.`cluster_id` = `clusters`.`cluster_id`)) left join `verdicts` `pending` on(`pending`.`campaign_id` = `clusters`.`campaign_id` and `pending`.`sealed` = 0 and coalesce(`pending`.`verdict_id` = (select max(`verdicts`.`verdict_id`) AS `max_1` from `verdicts` where `verdicts`.`campaign_id` = `clusters`.`campaign_id` and coalesce(`verdicts`.`sealed` = 0 and exists(select 1 from `clusters` `seen` where `seen`.`cluster_id` = coalesce((select `own`.`cluster_id` from `clusters` `own` where `own`.`campaign_id` = `verdicts`.`campaign_id` and `own`.`cluster_id` = `verdicts`.`cluster_id`),(select `own`.`cluster_id` from (`clusters` `own` left join `current_runs` on(`current_runs`.`run_id` = `own`.`run_id`)) where `own`.`campaign_id` = `verdicts`.`campaign_id` order by `current_runs`.`day` is null,`current_runs`.`day` desc,`own`.`run_id` desc limit 1)) and (`clusters`.`digest` = `seen`.`digest` or `clusters`.`wording` = `seen`.`wording` and (`verdicts`.`verdict` = 'none' or `verdicts`.`verdict` = 'spam' and `seen`.`is_short` = 0 or `verdicts`.`verdict` = 'ok' and (`clusters`.`contacts` is null or `clusters`.`contacts` = `seen`.`contacts`))) limit 1),0) = 1 and `verdicts`.`campaign_id` is not null and coalesce(`verdicts`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `verdicts`.`campaign_id` and `later`.`verdict_id` > `verdicts`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `verdicts`.`verdict` limit 1),0) = 1),0) = 1)) left join `verdicts` `direct` on(`direct`.`verdict_id` = `clusters`.`direct_verdict_id` and `direct`.`campaign_id` is not null and coalesce(`direct`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `direct`.`campaign_id` and `later`.`verdict_id` > `direct`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `direct`.`verdict` limit 1),0) = 1)) left join `verdicts` `inherited` on(`inherited`.`verdict_id` = `comments`.`verdict_id` and `inherited`.`campaign_id` is not null and coalesce(`inherited`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `inherited`.`campaign_id` and `later`.`verdict_id` > `inherited`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `inherited`.`verdict` limit 1),0) = 1)) left join `verdicts` `account` on(`account`.`author` = `comments`.`author` and `account`.`author` is not null and coalesce(`account`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`author` = `account`.`author` and `later`.`verdict_id` > `account`.`verdict_id` and `later`.`undone_at` is null limit 1),0) = 1)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `comment_topics`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `comment_topics` AS select `current_topic_runs`.`day` AS `day`,`topic_comments`.`comment_id` AS `comment_id`,`topic_comments`.`topic_id` AS `topic_id`,`topic_comments`.`record` AS `record` from (`current_topic_runs` join `topic_comments` on(`topic_comments`.`run_id` = `current_topic_runs`.`run_id`)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `moderation_queue`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `moderation_queue` AS select `current_runs`.`day` AS `day`,`clusters`.`cluster_id` AS `cluster_id`,`clusters`.`campaign_id` AS `campaign_id`,`clusters`.`family_id` AS `family_id`,`clusters`.`score` AS `score`,`clusters`.`reasons` AS `reasons`,case when `pending`.`verdict` <> 'none' then `pending`.`verdict` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict` end AS `verdict`,case when `pending`.`verdict` <> 'none' then 'direct' when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then 'direct' when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then 'inherited' end AS `verdict_source`,case when `pending`.`verdict` <> 'none' then `pending`.`verdict_id` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict_id` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict_id` end AS `verdict_id`,coalesce(case when `pending`.`verdict` <> 'none' then 0 when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then 0 when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `clusters`.`uncovered` end,`clusters`.`size`) AS `uncovered`,`clusters`.`size` AS `size`,`clusters`.`variants` AS `variants`,`clusters`.`authors` AS `authors`,`clusters`.`posts` AS `posts`,`clusters`.`sample_text` AS `sample_text`,`clusters`.`keywords` AS `keywords`,`clusters`.`evidence` AS `evidence`,`current_runs`.`run_id` AS `run_id` from ((((`current_runs` join `clusters` on(`clusters`.`run_id` = `current_runs`.`run_id`)) left join `verdicts` `pending` on(`pending`.`campaign_id` = `clusters`.`campaign_id` and `pending`.`sealed` = 0 and coalesce(`pending`.`verdict_id` = (select max(`verdicts`.`verdict_id`) AS `max_1` from `verdicts` where `verdicts`.`campaign_id` = `clusters`.`campaign_id` and coalesce(`verdicts`.`sealed` = 0 and exists(select 1 from `clusters` `seen` where `seen`.`cluster_id` = coalesce((select `own`.`cluster_id` from `clusters` `own` where `own`.`campaign_id` = `verdicts`.`campaign_id` and `own`.`cluster_id` = `verdicts`.`cluster_id`),(select `own`.`cluster_id` from (`clusters` `own` left join `current_runs` on(`current_runs`.`run_id` = `own`.`run_id`)) where `own`.`campaign_id` = `verdicts`.`campaign_id` order by `current_runs`.`day` is null,`current_runs`.`day` desc,`own`.`run_id` desc limit 1)) and (`clusters`.`digest` = `seen`.`digest` or `clusters`.`wording` = `seen`.`wording` and (`verdicts`.`verdict` = 'none' or `verdicts`.`verdict` = 'spam' and `seen`.`is_short` = 0 or `verdicts`.`verdict` = 'ok' and (`clusters`.`contacts` is null or `clusters`.`contacts` = `seen`.`contacts`))) limit 1),0) = 1 and `verdicts`.`campaign_id` is not null and coalesce(`verdicts`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `verdicts`.`campaign_id` and `later`.`verdict_id` > `verdicts`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `verdicts`.`verdict` limit 1),0) = 1),0) = 1)) left join `verdicts` `direct` on(`direct`.`verdict_id` = `clusters`.`direct_verdict_id` and `direct`.`campaign_id` is not null and coalesce(`direct`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `direct`.`campaign_id` and `later`.`verdict_id` > `direct`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `direct`.`verdict` limit 1),0) = 1)) left join `verdicts` `inherited` on(`inherited`.`verdict_id` = `clusters`.`verdict_id` and `inherited`.`campaign_id` is not null and coalesce(`inherited`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `inherited`.`campaign_id` and `later`.`verdict_id` > `inherited`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `inherited`.`verdict` limit 1),0) = 1)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `rejected_rows`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `rejected_rows` AS select `current_runs`.`day` AS `day`,`rejects`.`run_id` AS `run_id`,`rejects`.`number` AS `number`,`rejects`.`place` AS `place`,`rejects`.`reason` AS `reason`,`rejects`.`excerpt` AS `excerpt` from (`current_runs` join `rejects` on(`rejects`.`run_id` = `current_runs`.`run_id`)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `run_clusters`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `run_clusters` AS select `runs`.`day` AS `day`,`clusters`.`cluster_id` AS `cluster_id`,`clusters`.`campaign_id` AS `campaign_id`,`clusters`.`family_id` AS `family_id`,`clusters`.`score` AS `score`,`clusters`.`reasons` AS `reasons`,case when `pending`.`verdict` <> 'none' then `pending`.`verdict` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict` end AS `verdict`,case when `pending`.`verdict` <> 'none' then 'direct' when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then 'direct' when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then 'inherited' end AS `verdict_source`,case when `pending`.`verdict` <> 'none' then `pending`.`verdict_id` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict_id` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict_id` end AS `verdict_id`,coalesce(case when `pending`.`verdict` <> 'none' then 0 when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then 0 when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `clusters`.`uncovered` end,`clusters`.`size`) AS `uncovered`,`clusters`.`size` AS `size`,`clusters`.`variants` AS `variants`,`clusters`.`authors` AS `authors`,`clusters`.`posts` AS `posts`,`clusters`.`sample_text` AS `sample_text`,`clusters`.`keywords` AS `keywords`,`clusters`.`evidence` AS `evidence`,`runs`.`run_id` AS `run_id` from ((((`runs` join `clusters` on(`clusters`.`run_id` = `runs`.`run_id`)) left join `verdicts` `pending` on(`pending`.`campaign_id` = `clusters`.`campaign_id` and `pending`.`sealed` = 0 and coalesce(`pending`.`verdict_id` = (select max(`verdicts`.`verdict_id`) AS `max_1` from `verdicts` where `verdicts`.`campaign_id` = `clusters`.`campaign_id` and coalesce(`verdicts`.`sealed` = 0 and exists(select 1 from `clusters` `seen` where `seen`.`cluster_id` = coalesce((select `own`.`cluster_id` from `clusters` `own` where `own`.`campaign_id` = `verdicts`.`campaign_id` and `own`.`cluster_id` = `verdicts`.`cluster_id`),(select `own`.`cluster_id` from (`clusters` `own` left join `current_runs` on(`current_runs`.`run_id` = `own`.`run_id`)) where `own`.`campaign_id` = `verdicts`.`campaign_id` order by `current_runs`.`day` is null,`current_runs`.`day` desc,`own`.`run_id` desc limit 1)) and (`clusters`.`digest` = `seen`.`digest` or `clusters`.`wording` = `seen`.`wording` and (`verdicts`.`verdict` = 'none' or `verdicts`.`verdict` = 'spam' and `seen`.`is_short` = 0 or `verdicts`.`verdict` = 'ok' and (`clusters`.`contacts` is null or `clusters`.`contacts` = `seen`.`contacts`))) limit 1),0) = 1 and `verdicts`.`campaign_id` is not null and coalesce(`verdicts`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `verdicts`.`campaign_id` and `later`.`verdict_id` > `verdicts`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `verdicts`.`verdict` limit 1),0) = 1),0) = 1)) left join `verdicts` `direct` on(`direct`.`verdict_id` = `clusters`.`direct_verdict_id` and `direct`.`campaign_id` is not null and coalesce(`direct`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `direct`.`campaign_id` and `later`.`verdict_id` > `direct`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `direct`.`verdict` limit 1),0) = 1)) left join `verdicts` `inherited` on(`inherited`.`verdict_id` = `clusters`.`verdict_id` and `inherited`.`campaign_id` is not null and coalesce(`inherited`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `inherited`.`campaign_id` and `later`.`verdict_id` > `inherited`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `inherited`.`verdict` limit 1),0) = 1)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `run_comments`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `run_comments` AS select `runs`.`day` AS `day`,`clusters`.`cluster_id` AS `cluster_id`,`clusters`.`campaign_id` AS `campaign_id`,`clusters`.`family_id` AS `family_id`,`clusters`.`score` AS `score`,`comments`.`similarity` AS `similarity`,`comments`.`is_representative` AS `is_representative`,`comments`.`variant` AS `variant`,`comments`.`comment_id` AS `comment_id`,`comments`.`author` AS `author`,`comments`.`post` AS `post`,`comments`.`posted_at` AS `posted_at`,`comments`.`text` AS `text`,case when `account`.`verdict` <> 'none' then `account`.`verdict` when `pending`.`verdict` <> 'none' then `pending`.`verdict` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict` end AS `verdict`,case when `account`.`verdict` <> 'none' then 'account' when `pending`.`verdict` <> 'none' then 'direct' when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then 'direct' when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then 'inherited' end AS `verdict_source`,case when `account`.`verdict` <> 'none' then `account`.`verdict_id` when `pending`.`verdict` <> 'none' then `pending`.`verdict_id` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict_id` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict_id` end AS `verdict_id`,`runs`.`run_id` AS `run_id`,`comments`.`record` AS `record` from ((((((`runs` join `clusters` on(`clusters`.`run_id` = `runs`.`run_id`)) left join `verdicts` `pending` on(`pending`.`campaign_id` = `clusters`.`campaign_id` and `pending`.`sealed` = 0 and coalesce(`pending`.`verdict_id` = (select max(`verdicts`.`verdict_id`) AS `max_1` from `verdicts` where `verdicts`.`campaign_id` = `clusters`.`campaign_id` and coalesce(`verdicts`.`sealed` = 0 and exists(select 1 from `clusters` `seen` where `seen`.`cluster_id` = coalesce((select `own`.`cluster_id` from `clusters` `own` where `own`.`campaign_id` = `verdicts`.`campaign_id` and `own`.`cluster_id` = `verdicts`.`cluster_id`),(select `own`.`cluster_id` from (`clusters` `own` left join `current_runs` on(`current_runs`.`run_id` = `own`.`run_id`)) where `own`.`campaign_id` = `verdicts`.`campaign_id` order by `current_runs`.`day` is null,`current_runs`.`day` desc,`own`.`run_id` desc limit 1)) and (`clusters`.`digest` = `seen`.`digest` or `clusters`.`wording` = `seen`.`wording` and (`verdicts`.`verdict` = 'none' or `verdicts`.`verdict` = 'spam' and `seen`.`is_short` = 0 or `verdicts`.`verdict` = 'ok' and (`clusters`.`contacts` is null or `clusters`.`contacts` = `seen`.`contacts`))) limit 1),0) = 1 and `verdicts`.`campaign_id` is not null and coalesce(`verdicts`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `verdicts`.`campaign_id` and `later`.`verdict_id` > `verdicts`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `verdicts`.`verdict` limit 1),0) = 1),0) = 1)) left join `verdicts` `direct` on(`direct`.`verdict_id` = `clusters`.`direct_verdict_id` and `direct`.`campaign_id` is not null and coalesce(`direct`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `direct`.`campaign_id` and `later`.`verdict_id` > `direct`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `direct`.`verdict` limit 1),0) = 1)) join `comments` on(`comments`.`cluster_id` = `clusters`.`cluster_id` and `comments`.`run_id` = `runs`.`run_id`)) left join `verdicts` `inherited` on(`inherited`.`verdict_id` = `comments`.`verdict_id` and `inherited`.`campaign_id` is not null and coalesce(`inherited`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `inherited`.`campaign_id` and `later`.`verdict_id` > `inherited`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `inherited`.`verdict` limit 1),0) = 1)) left join `verdicts` `account` on(`account`.`author` = `comments`.`author` and `account`.`author` is not null and coalesce(`account`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`author` = `account`.`author` and `later`.`verdict_id` > `account`.`verdict_id` and `later`.`undone_at` is null limit 1),0) = 1)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `run_summary`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `run_summary` AS select `runs`.`run_id` AS `run_id`,`runs`.`day` AS `day`,case when `current_runs`.`run_id` is not null then 'current' when `runs`.`published_at` is not null then 'replaced' else 'trial' end AS `status`,`runs`.`dump` AS `dump`,`runs`.`settings` AS `settings`,`runs`.`version` AS `version`,`runs`.`loaded_at` AS `loaded_at`,`runs`.`published_at` AS `published_at`,`runs`.`clusters` AS `clusters`,`runs`.`flagged` AS `flagged`,`runs`.`bad_bytes` AS `bad_bytes`,`runs`.`records` AS `records`,`runs`.`clustered` AS `clustered`,`runs`.`alone` AS `alone`,`runs`.`set_aside` AS `set_aside`,`runs`.`blank` AS `blank`,`runs`.`repeated` AS `repeated`,`runs`.`rejected` AS `rejected` from (`runs` left join `current_runs` on(`current_runs`.`run_id` = `runs`.`run_id`)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `run_timings`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `run_timings` AS select `runs`.`day` AS `day`,`timings`.`run_id` AS `run_id`,`timings`.`step` AS `step`,`timings`.`stage` AS `stage`,`timings`.`machine` AS `machine`,`timings`.`seconds` AS `seconds`,`timings`.`cpu_seconds` AS `cpu_seconds`,`timings`.`transfer_seconds` AS `transfer_seconds`,`timings`.`note` AS `note` from (`runs` join `timings` on(`timings`.`run_id` = `runs`.`run_id`)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `set_aside_comments`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `set_aside_comments` AS select `current_runs`.`day` AS `day`,`comments`.`comment_id` AS `comment_id`,`comments`.`author` AS `author`,`comments`.`post` AS `post`,`comments`.`posted_at` AS `posted_at`,`comments`.`text` AS `text`,case when `account`.`verdict` <> 'none' then `account`.`verdict` when `pending`.`verdict` <> 'none' then `pending`.`verdict` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict` end AS `verdict`,case when `account`.`verdict` <> 'none' then 'account' when `pending`.`verdict` <> 'none' then 'direct' when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then 'direct' when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then 'inherited' end AS `verdict_source`,case when `account`.`verdict` <> 'none' then `account`.`verdict_id` when `pending`.`verdict` <> 'none' then `pending`.`verdict_id` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict_id` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict_id` end AS `verdict_id`,`current_runs`.`run_id` AS `run_id`,`comments`.`record` AS `record` from (((((((`current_runs` join `runs` on(`runs`.`run_id` = `current_runs`.`run_id`)) join `comments` on(`comments`.`run_id` = `runs`.`run_id`)) left join `clusters` on(`comments`.`cluster_id` = `clusters`.`cluster_id`)) left join `verdicts` `pending` on(`pending`.`campaign_id` = `clusters`.`campaign_id` and `pending`.`sealed` = 0 and coalesce(`pending`.`verdict_id` = (select max(`verdicts`.`verdict_id`) AS `max_1` from `verdicts` where `verdicts`.`campaign_id` = `clusters`.`campaign_id` and coalesce(`verdicts`.`sealed` = 0 and exists(select 1 from `clusters` `seen` where `seen`.`cluster_id` = coalesce((select `own`.`cluster_id` from `clusters` `own` where `own`.`campaign_id` = `verdicts`.`campaign_id` and `own`.`cluster_id` = `verdicts`.`cluster_id`),(select `own`.`cluster_id` from (`clusters` `own` left join `current_runs` on(`current_runs`.`run_id` = `own`.`run_id`)) where `own`.`campaign_id` = `verdicts`.`campaign_id` order by `current_runs`.`day` is null,`current_runs`.`day` desc,`own`.`run_id` desc limit 1)) and (`clusters`.`digest` = `seen`.`digest` or `clusters`.`wording` = `seen`.`wording` and (`verdicts`.`verdict` = 'none' or `verdicts`.`verdict` = 'spam' and `seen`.`is_short` = 0 or `verdicts`.`verdict` = 'ok' and (`clusters`.`contacts` is null or `clusters`.`contacts` = `seen`.`contacts`))) limit 1),0) = 1 and `verdicts`.`campaign_id` is not null and coalesce(`verdicts`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `verdicts`.`campaign_id` and `later`.`verdict_id` > `verdicts`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `verdicts`.`verdict` limit 1),0) = 1),0) = 1)) left join `verdicts` `direct` on(`direct`.`verdict_id` = `clusters`.`direct_verdict_id` and `direct`.`campaign_id` is not null and coalesce(`direct`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `direct`.`campaign_id` and `later`.`verdict_id` > `direct`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `direct`.`verdict` limit 1),0) = 1)) left join `verdicts` `inherited` on(`inherited`.`verdict_id` = `comments`.`verdict_id` and `inherited`.`campaign_id` is not null and coalesce(`inherited`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `inherited`.`campaign_id` and `later`.`verdict_id` > `inherited`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `inherited`.`verdict` limit 1),0) = 1)) left join `verdicts` `account` on(`account`.`author` = `comments`.`author` and `account`.`author` is not null and coalesce(`account`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`author` = `account`.`author` and `later`.`verdict_id` > `account`.`verdict_id` and `later`.`undone_at` is null limit 1),0) = 1)) where `runs`.`set_aside` > 0 and `comments`.`set_aside` = 1 */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `stored_comments`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `stored_comments` AS select `current_runs`.`day` AS `day`,`comments`.`cluster_id` AS `cluster_id`,`clusters`.`campaign_id` AS `campaign_id`,`clusters`.`family_id` AS `family_id`,`clusters`.`score` AS `score`,`comments`.`similarity` AS `similarity`,`comments`.`is_representative` AS `is_representative`,`comments`.`comment_id` AS `comment_id`,`comments`.`author` AS `author`,`comments`.`post` AS `post`,`comments`.`posted_at` AS `posted_at`,`comments`.`text` AS `text`,case when `account`.`verdict` <> 'none' then `account`.`verdict` when `pending`.`verdict` <> 'none' then `pending`.`verdict` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict` end AS `verdict`,case when `account`.`verdict` <> 'none' then 'account' when `pending`.`verdict` <> 'none' then 'direct' when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then 'direct' when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then 'inherited' end AS `verdict_source`,case when `account`.`verdict` <> 'none' then `account`.`verdict_id` when `pending`.`verdict` <> 'none' then `pending`.`verdict_id` when `pending`.`verdict` = 'none' then NULL when `direct`.`verdict` <> 'none' then `direct`.`verdict_id` when `direct`.`verdict` = 'none' then NULL when `inherited`.`verdict` <> 'none' then `inherited`.`verdict_id` end AS `verdict_id`,`current_runs`.`run_id` AS `run_id`,`comments`.`record` AS `record` from ((((((`current_runs` join `comments` on(`comments`.`run_id` = `current_runs`.`run_id`)) left join `clusters` on(`comments`.`cluster_id` = `clusters`.`cluster_id`)) left join `verdicts` `pending` on(`pending`.`campaign_id` = `clusters`.`campaign_id` and `pending`.`sealed` = 0 and coalesce(`pending`.`verdict_id` = (select max(`verdicts`.`verdict_id`) AS `max_1` from `verdicts` where `verdicts`.`campaign_id` = `clusters`.`campaign_id` and coalesce(`verdicts`.`sealed` = 0 and exists(select 1 from `clusters` `seen` where `seen`.`cluster_id` = coalesce((select `own`.`cluster_id` from `clusters` `own` where `own`.`campaign_id` = `verdicts`.`campaign_id` and `own`.`cluster_id` = `verdicts`.`cluster_id`),(select `own`.`cluster_id` from (`clusters` `own` left join `current_runs` on(`current_runs`.`run_id` = `own`.`run_id`)) where `own`.`campaign_id` = `verdicts`.`campaign_id` order by `current_runs`.`day` is null,`current_runs`.`day` desc,`own`.`run_id` desc limit 1)) and (`clusters`.`digest` = `seen`.`digest` or `clusters`.`wording` = `seen`.`wording` and (`verdicts`.`verdict` = 'none' or `verdicts`.`verdict` = 'spam' and `seen`.`is_short` = 0 or `verdicts`.`verdict` = 'ok' and (`clusters`.`contacts` is null or `clusters`.`contacts` = `seen`.`contacts`))) limit 1),0) = 1 and `verdicts`.`campaign_id` is not null and coalesce(`verdicts`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `verdicts`.`campaign_id` and `later`.`verdict_id` > `verdicts`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `verdicts`.`verdict` limit 1),0) = 1),0) = 1)) left join `verdicts` `direct` on(`direct`.`verdict_id` = `clusters`.`direct_verdict_id` and `direct`.`campaign_id` is not null and coalesce(`direct`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `direct`.`campaign_id` and `later`.`verdict_id` > `direct`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `direct`.`verdict` limit 1),0) = 1)) left join `verdicts` `inherited` on(`inherited`.`verdict_id` = `comments`.`verdict_id` and `inherited`.`campaign_id` is not null and coalesce(`inherited`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`campaign_id` = `inherited`.`campaign_id` and `later`.`verdict_id` > `inherited`.`verdict_id` and `later`.`undone_at` is null and `later`.`verdict` <> `inherited`.`verdict` limit 1),0) = 1)) left join `verdicts` `account` on(`account`.`author` = `comments`.`author` and `account`.`author` is not null and coalesce(`account`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`author` = `account`.`author` and `later`.`verdict_id` > `account`.`verdict_id` and `later`.`undone_at` is null limit 1),0) = 1)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `suspect_accounts`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `suspect_accounts` AS select `current_runs`.`day` AS `day`,`accounts`.`author` AS `author`,`accounts`.`comments` AS `comments`,`accounts`.`clusters` AS `clusters`,`accounts`.`score` AS `score`,`accounts`.`reasons` AS `reasons`,`accounts`.`evidence` AS `evidence`,nullif(`account`.`verdict`,'none') AS `verdict`,`current_runs`.`run_id` AS `run_id` from ((`current_runs` join `accounts` on(`accounts`.`run_id` = `current_runs`.`run_id`)) left join `verdicts` `account` on(`account`.`author` = `accounts`.`author` and `account`.`author` is not null and coalesce(`account`.`undone_at` is null and !exists(select 1 from `verdicts` `later` where `later`.`author` = `account`.`author` and `later`.`verdict_id` > `account`.`verdict_id` and `later`.`undone_at` is null limit 1),0) = 1)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!50001 DROP VIEW IF EXISTS `topic_summary`*/;
/*!50001 SET @saved_cs_client          = @@character_set_client */;
/*!50001 SET @saved_cs_results         = @@character_set_results */;
/*!50001 SET @saved_col_connection     = @@collation_connection */;
/*!50001 SET character_set_client      = utf8mb4 */;
/*!50001 SET character_set_results     = utf8mb4 */;
/*!50001 SET collation_connection      = utf8mb4_general_ci */;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 SQL SECURITY DEFINER */
/*!50001 VIEW `topic_summary` AS select `current_topic_runs`.`day` AS `day`,`topics`.`topic_id` AS `topic_id`,`topics`.`size` AS `size`,`topics`.`variants` AS `variants`,`topics`.`keywords` AS `keywords`,`topics`.`sample_text` AS `sample_text`,`topics`.`samples` AS `samples`,case when `current_runs`.`day` is not null then coalesce(`spam`.`comments`,0) end AS `flagged`,cast(case when `current_runs`.`day` is not null then coalesce(`spam`.`comments`,0) end as double) / `topics`.`size` AS `spam_share`,`current_topic_runs`.`run_id` AS `run_id` from (((`current_topic_runs` join `topics` on(`topics`.`run_id` = `current_topic_runs`.`run_id`)) left join `current_runs` on(`current_runs`.`day` = `current_topic_runs`.`day`)) left join (select `flagged_comments`.`day` AS `day`,`flagged_comments`.`topic_id` AS `topic_id`,count(0) AS `comments` from (select `queue`.`day` AS `day`,(select min(`topic_comments`.`topic_id`) AS `min_1` from `topic_comments` where `topic_comments`.`run_id` = `current_topic_runs`.`run_id` and `topic_comments`.`comment_id` = `comments`.`comment_id`) AS `topic_id` from (((select distinct `moderation_queue`.`day` AS `day`,`moderation_queue`.`run_id` AS `run_id`,`moderation_queue`.`cluster_id` AS `cluster_id` from `moderation_queue` where `moderation_queue`.`verdict` = 'spam' or `moderation_queue`.`verdict` is null and `moderation_queue`.`score` >= 50) `queue` join `current_topic_runs` on(`current_topic_runs`.`day` = `queue`.`day`)) join `comments` on(`comments`.`cluster_id` = `queue`.`cluster_id`)) where `comments`.`run_id` = `queue`.`run_id`) `flagged_comments` group by `flagged_comments`.`day`,`flagged_comments`.`topic_id`) `spam` on(`spam`.`day` = `current_topic_runs`.`day` and `topics`.`topic_id` = `spam`.`topic_id`)) */;
/*!50001 SET character_set_client      = @saved_cs_client */;
/*!50001 SET character_set_results     = @saved_cs_results */;
/*!50001 SET collation_connection      = @saved_col_connection */;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

